shader: edges.comp
groups: [8, 128]
buffers:
  image: {type: u8, count: 263680, random: 4}
  sizes: {type: u8, count: 262144}
uniforms: {width: 512}
