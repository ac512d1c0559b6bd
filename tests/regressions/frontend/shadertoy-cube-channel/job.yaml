# The image's kind decides the channel's sampler type.
shader: shader.frag
images:
  iChannel0: {kind: cube, size: [1, 1, 6], fill: [0, 1, 0, 1]}
  picture: {size: [2, 2]}
draw: {colour: picture}
expect:
  picture: [0, 1, 0, 1]
