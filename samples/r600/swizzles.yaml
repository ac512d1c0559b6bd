shader: swizzles.s
target: cypress
group_size: 8
resources: {gprs: 5, stack: 1}
buffers:
  pairs: {type: f32, count: 16, ramp: [0, 1]}
  factors: {type: f32, values: [3, 0, 0, 0]}
  sums: {type: f32, count: 8}
registers: {resource0: pairs, cb0: factors, rat0: sums}
expect:
  sums: [2, 22, 22, 42, 42, 62, 62, 82]
  R2.y: [0, 1, 0, 1, 0, 1, 0, 1]
