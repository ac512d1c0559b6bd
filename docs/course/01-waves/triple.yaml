shader: triple.comp
groups: 2
buffers:
  numbers: {count: 200, ramp: [1, 1]}
expect:
  numbers: {ramp: [3, 3]}
