# The high half of 2^32 * 2^32 is 1.
shader: shader.spvasm
buffers:
  data: {type: f32, values: [0]}
expect: {data: [1]}
