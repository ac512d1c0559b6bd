shader: block_arrays.comp
groups: 1
buffers:
  lists[0]: {type: u32, values: [0, 0, 1, 2]}
  lists[1]: {type: u32, values: [10, 0, 3, 4, 5, 6, 7, 8]}
  lists[2]: {type: u32, values: [20, 0, 100, 200, 9, 10]}
  results: {type: u32, count: 6}
expect:
  lists[0]: {type: u32, values: [2, 0, 1, 2]}
  lists[1]: {type: u32, values: [11, 0, 3, 4, 5, 6, 7, 8]}
  lists[2]: {type: u32, values: [23, 0, 100, 200, 9, 10]}
  results: {type: u32, values: [101, 202, 107, 208, 109, 210]}
