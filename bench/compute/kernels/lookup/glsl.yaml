shader: lookup.comp
groups: 512
buffers:
  table: {type: u32, count: 3000, ramp: [0, 7]}
  keys: {type: u32, count: 32768, random: 13}
  sums: {type: u32, count: 32768}
uniforms: {size: 3000}
