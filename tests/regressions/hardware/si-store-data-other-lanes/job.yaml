# AMD's compiler emits this shape for if and else.
shader: shader.s
buffers:
  result: {type: u32, count: 64}
registers: {'s[0:3]': result}
expect: {result: [7, 9, 7, 9]}
expect_findings: []
