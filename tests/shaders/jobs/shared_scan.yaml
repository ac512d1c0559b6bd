shader: shared_scan.comp
groups: 3
buffers:
  results: {type: u32, count: 3072}
expect:
  results: {type: u32, count: 3072, ramp: [10, 10]}
