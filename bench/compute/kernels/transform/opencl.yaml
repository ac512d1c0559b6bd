shader: transform.cl
entry: transform
groups: 1024
group_size: 256
buffers:
  from: {type: u32, count: 1048576, random: 5}
  to: {type: u32, count: 1048576}
args: [from, to]
