shader: race.comp
buffers:
  items: {count: 256, ramp: [0, 1]}
expect_findings: [race]
