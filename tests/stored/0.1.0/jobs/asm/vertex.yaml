shader: vertex.s
stage: vertex
buffers:
  points: {type: i16, values: [[32767, 0], [0, -32767]]}
  positions: {type: f32, count: 16}
  numbers: {type: f32, count: 16}
registers: {'s[0:3]': {descriptor: points, stride: 4, format: rg16_snorm}}
draw:
  vertices: 2
  instances: 2
  exports: {pos0: positions, param0: numbers}
expect:
  positions: [[1, 0, 0, 1], [0, -1, 0, 1], [1, 0, 0, 1], [0, -1, 0, 1]]
  numbers: [[0, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1], [1, 1, 0, 1]]
