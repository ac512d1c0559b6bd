shader: banks.comp
groups: 256
buffers:
  numbers: {type: u32, count: 16384, fill: 1}
