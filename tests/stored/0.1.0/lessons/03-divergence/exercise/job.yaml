shader: mix.comp
buffers:
  items: {count: 128, ramp: [1000, 37]}
expect:
  items: {file: expected.npy}
expect_stats: {lane_use: {min: 0.95}, waves: {max: 2}}
