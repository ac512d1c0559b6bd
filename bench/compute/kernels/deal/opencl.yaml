shader: deal.cl
entry: deal
groups: 128
group_size: 64
buffers:
  seeds: {type: u32, count: 8192, random: 3}
  sums: {type: u32, count: 8192}
args: [seeds, sums]
