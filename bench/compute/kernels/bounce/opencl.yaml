shader: bounce.cl
entry: bounce
groups: 512
group_size: 128
buffers:
  balls: {type: i32, count: 393216, random: 14}
args: [balls]
