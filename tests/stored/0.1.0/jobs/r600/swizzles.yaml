shader: swizzles.s
target: cypress
groups: 1
group_size: 4
resources: {gprs: 5, stack: 1}
buffers:
  pairs: {type: f32, values: [1, 2, 3, 4, 5, 6, 7, 8]}
  factors: {type: f32, values: [3, 0, 0, 0]}
  sums: {type: f32, count: 4}
registers:
  resource0: pairs
  cb0: factors
  rat0: sums
expect:
  sums: {type: f32, values: [7, 27, 27, 47]}
