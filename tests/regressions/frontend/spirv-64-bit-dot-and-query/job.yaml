# 18 added to 2^63 - 2, and -18 to -2^63 + 1, saturate; 3 - 18 does not; 18 added to 2^64 - 3 does. Then the image's size.
shader: shader.spvasm
buffers:
  data: {type: i64, values: [3, -3, 0x7ffffffffffffffe, 0x8000000000000001, 0, 0]}
images:
  image: {size: [5, 7]}
expect: {data: [0x7fffffffffffffff, 0x8000000000000000, -15, -1, 5, 7]}
