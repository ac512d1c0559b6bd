shader: rare_forms.spvasm
groups: 1
buffers:
  results: {count: 3}
expect:
  results: {type: i32, values: [23, -234, 2147483647]}
