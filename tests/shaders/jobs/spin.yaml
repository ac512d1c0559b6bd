shader: spin.comp
buffers:
  seen: {type: u32, count: 1}
expect:
  seen: {type: u32, values: [7]}
