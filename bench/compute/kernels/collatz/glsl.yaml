shader: collatz.comp
groups: 256
buffers:
  lengths: {type: u32, count: 16384}
