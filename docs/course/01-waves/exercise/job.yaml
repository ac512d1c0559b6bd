shader: add.comp
groups: 4
buffers:
  numbers: {count: 256, ramp: [0, 2]}
expect:
  numbers: {ramp: [5, 2]}
expect_stats: {waves: {max: 4}}
