shader: message_passing.comp
groups: 1
buffers:
  Post: {type: u32, count: 4}
expect:
  Post: {type: u32, values: [5, 1, 70, 75]}
