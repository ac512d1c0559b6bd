shader: transpose.cl
entry: transpose
groups: [32, 32]
group_size: [16, 16]
buffers:
  from: {type: u32, count: 262144, random: 6}
  to: {type: u32, count: 262144}
args: [from, to, {u32: 512}]
