shader: constants.comp
groups: 1
constants: {0: 3, count: 5, scale: 0.5, reversed: true}
uniforms:
  turn: [[1, 2], [3, 4]]
  terms: [{index: 5, weight: 2}, {index: 1, weight: 8}, {index: 3, weight: -4}]
  negate: true
buffers:
  results: {type: f32, count: 6}
expect:
  results: {type: f32, values: [18, -4, -25,  -4, 8, 2004]}
