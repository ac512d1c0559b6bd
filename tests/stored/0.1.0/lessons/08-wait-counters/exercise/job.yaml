shader: sum.s
resources: {vgprs: 8, sgprs: 16}
buffers:
  rows: {type: u32, count: 256, ramp: [0, 1]}
registers: {'s[0:3]': rows}
expect:
  rows: {count: 64, ramp: [384, 4]}
expect_stats: {cycles: {max: 1200}}
