shader: total.comp
groups: 256
buffers:
  items: {count: 16384, ramp: [0, 3]}
  total: {type: u32, count: 1}
expect:
  total: [201326592]
expect_stats: {cycles: {max: 3000}}
