shader: chase.cl
entry: chase
groups: 256
group_size: 64
buffers:
  links: {type: u32, count: 65536, random: 1}
  ends: {type: u32, count: 16384}
args: [links, ends, {u32: 32}]
