shader: search.comp
buffers:
  items: {count: 64, ramp: [1, 7]}
expect:
  items: {file: expected.npy}
expect_stats: {instructions: {max: 400}}
