# With a NaN operand, the result is the second source with its payload (shadPS4 pull request 4310).
shader: shader.s
registers: {v1: 0x7fc00000, v2: 0x7fc00123}
expect: {v3: 0x7fc00123, v4: 0x7fc00123}
