shader: add.comp
buffers:
  a: {count: 64, ramp: [10, 1]}
  b: {count: 64, ramp: [100, 2]}
expect:
  a: {ramp: [150, 7]}
