# A precise product must not use an output modifier, which would lose the sign of -0.0.
shader: shader.comp
buffers:
  data: {type: u32, values: [0x80000000, 0x3f800000, 0]}
expect:
  data: [0x80000000, 0x3f800000, 0x80000000]
