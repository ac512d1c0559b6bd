shader: splitmix.cl
entry: splitmix
groups: 128
group_size: 64
buffers:
  states: {type: u32, count: 16384, random: 7}
args: [states, {u32: 64}]
