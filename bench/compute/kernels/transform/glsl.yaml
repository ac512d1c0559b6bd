shader: transform.comp
groups: 1024
buffers:
  from: {type: u32, count: 1048576, random: 5}
  to: {type: u32, count: 1048576}
