shader: columns.comp
groups: 64
buffers:
  matrix: {type: u32, count: 409600, random: 11}
  vector: {type: u32, count: 100, random: 12}
  sums: {type: u32, count: 4096}
uniforms: {rows: 100, width: 4096}
