# Bare machine words, with the state that a driver would have written beside them.
shader: gather.hex
groups: 2
group_size: 4
resources:
  pgm_rsrc1: 0x000c0040        # 4 VGPRs and 16 SGPRs
  pgm_rsrc2: 0x00008084        # 2 user SGPRs, then the group's id; 256 bytes of LDS
registers: {'s[0:1]': 0x10000, m0: -1}
lds: {type: u32, values: [100, 200, 300, 400]}
buffers:
  table:
    type: u32
    count: 8
    address: 0x10000
    pointers: {0: {descriptor: pairs, offset: 4, stride: 8, records: 8}, 16: {descriptor: sums, stride: 4}}
  pairs: {type: u32, count: 16, ramp: [0, 1]}
  sums: {type: u32, count: 8}
expect:
  sums: [101, 203, 305, 407, 109, 211, 313, 415]
