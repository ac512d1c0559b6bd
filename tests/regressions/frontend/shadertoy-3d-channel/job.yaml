# A channel's dimension follows the image that `bind` gives it.
shader: shader.frag
images:
  volume: {kind: 3d, size: [1, 1, 2], format: r32f, values: [3, 5], filter: nearest}
  iChannel0: {size: [1, 1], format: r32f, fill: 7}
  picture: {size: [1, 1], format: rgba32f}
bind: {iChannel2: volume}
draw: {colour: picture}
expect:
  picture: [3, 5, 7, 1]
