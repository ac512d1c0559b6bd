# 1 * 2^-4294967294 underflows to zero.
shader: shader.spvasm
buffers:
  data: {type: f32, values: [1]}
expect: {data: [0]}
