shader: chase.comp
groups: 256
buffers:
  links: {type: u32, count: 65536, random: 1}
  ends: {type: u32, count: 16384}
uniforms: {steps: 32}
