# Divergent loops.
shader: ../../../samples/pictures/march.frag
images:
  picture: {size: [1920, 1080]}
uniforms: {iTime: 1}
draw: {colour: picture}
