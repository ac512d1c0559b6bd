shader: deal.comp
groups: 128
buffers:
  seeds: {type: u32, count: 8192, random: 3}
  sums: {type: u32, count: 8192}
