shader: opengl.comp
groups: 1
uniforms:
  lights: [{colour: [1, 2, 3], on: true}, {colour: [4, 5, 6], on: false}, {colour: [7, 8, 9], on: true}]
  bias: 4
  halve: true
  offsets: [30, 40, 50]
buffers:
  results: {type: f32, count: 16}
  AtomicCounters1: {type: u32, values: [0, 10, 10]}
expect:
  results: {type: f32, values: [3, 4, 5, 30,  10, 10, 10, 40,  9, 10, 11, 50,  9, 9, 0, 0]}
  AtomicCounters1: {type: u32, values: [0, 13, 9]}
