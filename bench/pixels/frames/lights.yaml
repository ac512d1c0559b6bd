# Straight arithmetic: eight point lights on a rippled wall.
shader: lights.frag
images:
  picture: {size: [1920, 1080]}
draw: {colour: picture}
