# Shadertoy declares a default precision for sampler3D.
shader: shader.frag
images:
  picture: {size: [1, 1]}
draw: {colour: picture}
expect:
  picture: [0, 1, 0, 1]
