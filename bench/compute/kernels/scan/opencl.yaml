shader: scan.cl
entry: scan
groups: 512
group_size: 256
buffers:
  terms: {type: u32, count: 131072, random: 11}
  sums: {type: u32, count: 131072}
args: [terms, sums]
