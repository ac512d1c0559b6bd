shader: columns.cl
entry: columns
groups: 64
group_size: 64
buffers:
  matrix: {type: u32, count: 409600, random: 11}
  vector: {type: u32, count: 100, random: 12}
  sums: {type: u32, count: 4096}
args: [matrix, vector, sums, {u32: 100}, {u32: 4096}]
