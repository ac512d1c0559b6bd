shader: sparse.comp
groups: 256
buffers:
  entries: {type: u32, count: 262144, random: 12}
  factors: {type: u32, count: 16384, random: 13}
  products: {type: u32, count: 16384}
