shader: loads.s
target: tahiti
group_size: 64
resources: {vgprs: 8, sgprs: 16}
buffers:
  a: {type: u32, count: 64, ramp: [10, 1]}
  b: {type: u32, count: 64, ramp: [100, 2]}
registers: {'s[0:3]': a, 's[4:7]': b}
expect:
  a: {type: u32, count: 64, ramp: [217, 3]}
