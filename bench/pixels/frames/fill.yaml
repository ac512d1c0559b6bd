# Next to no shader, so the fixed-function stages take all the time.
shader: fill.frag
images:
  picture: {size: [1920, 1080]}
draw: {colour: picture}
