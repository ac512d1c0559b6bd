shader: stripe.frag
images:
  picture: {size: [16, 4], format: rgba32f}
draw: {colour: picture}
expect:
  picture: {file: expected.npy, tolerance: 1e-5}
