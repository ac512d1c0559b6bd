shader: life.comp
groups: [8, 32]
buffers:
  cells: {type: u32, count: 65536, random: 8}
uniforms: {generations: 12}
