shader: bounce.comp
groups: 512
buffers:
  balls: {type: i32, count: 393216, random: 14}
