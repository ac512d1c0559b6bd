shader: lookup.cl
entry: lookup
groups: 512
group_size: 64
buffers:
  table: {type: u32, count: 3000, ramp: [0, 7]}
  keys: {type: u32, count: 32768, random: 13}
  sums: {type: u32, count: 32768}
args: [table, keys, sums, {u32: 3000}]
