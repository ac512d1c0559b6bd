shader: shader.comp
target: cayman
buffers:
  data: {type: u32, values: [5, 6, 0, 0]}
images:
  texels: {size: [1, 1], format: r32ui, values: [7]}
expect:
  data: [9, 6, 5, 7]
  texels: [8]
