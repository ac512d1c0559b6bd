shader: transpose.comp
groups: [32, 32]
buffers:
  from: {type: u32, count: 262144, random: 6}
  to: {type: u32, count: 262144}
uniforms: {size: 512}
