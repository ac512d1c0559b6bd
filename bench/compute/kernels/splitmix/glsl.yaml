shader: splitmix.comp
groups: 128
buffers:
  states: {type: u32, count: 16384, random: 7}
uniforms: {steps: 64}
