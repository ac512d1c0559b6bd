shader: scan.comp
groups: 512
buffers:
  terms: {type: u32, count: 131072, random: 11}
  sums: {type: u32, count: 131072}
