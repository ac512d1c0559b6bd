# WebGL zeroes a variable at each execution of its declaration: 3 x 0.5.
shader: shader.frag
images:
  picture: {size: [1, 1], format: rgba32f}
draw: {colour: picture}
expect:
  picture: [1.5, 0, 0, 1]
