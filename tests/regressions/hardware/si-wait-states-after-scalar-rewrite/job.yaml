# AMD's compiler emits this shape.
shader: shader.s
buffers:
  table: {type: u32, values: [5, 6]}
registers: {'s[0:3]': table}
expect: {s5: 6}
expect_findings: []
