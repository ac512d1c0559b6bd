shader: life.cl
entry: life
groups: [8, 32]
group_size: [16, 16]
buffers:
  cells: {type: u32, count: 65536, random: 8}
args: [cells, {u32: 12}]
