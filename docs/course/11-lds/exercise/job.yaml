shader: transpose.comp
buffers:
  matrix: {count: 1024, ramp: [0, 1]}
expect:
  matrix: {file: expected.npy}
expect_stats: {bank_conflict_cycles: {max: 0}}
