shader: built_ins.comp
groups: [2, 3, 4]
buffers:
  by_global: {type: u32, count: 2520}
  by_group: {type: u32, count: 2520}
  sizes: {type: u32, count: 8}
expect:
  by_global: {type: u32, count: 2520, ramp: [0, 1]}
  by_group: {type: u32, count: 2520, ramp: [0, 1]}
  sizes: {type: u32, values: [2, 3, 4, 0,  0, 20, 11, 0]}
