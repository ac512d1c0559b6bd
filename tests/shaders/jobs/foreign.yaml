shader: foreign.spvasm
groups: 1
buffers:
  results: {type: i32, count: 24}
expect:
  results:
    type: i32
    values: [8, -1, -1, 4096, 0, 1,  0, -3,
             2, -1, -1, 4096, 0, 1, -7, -2,
             1, -3, -3, 4096, 1, 0,  0, -1]
