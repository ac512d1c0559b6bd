# The matrices hold the bits of 1.0, 2.0, 4.0 and 8.0. A bool is true if it is not zero, and is stored as 1.
shader: composites.comp
groups: 1
buffers:
  from:
    type: u32
    values: [10, 0, 0, 0,  11, 0, 0, 0,  12, 0, 0, 0,  0x3f800000, 0x40000000, 0, 0,  0x40800000, 0x41000000, 0, 0,
             20, 7, 0, 0,  21, 0, 0, 0,  22, 0, 0, 0,  0x41000000, 0x40800000, 0, 0,  0x40000000, 0x3f800000, 0, 0]
  to: {type: u32, count: 16}
  same: {type: u32, count: 8}
expect:
  to:
    type: u32
    values: [20, 1, 21, 22, 0x41000000, 0x40000000, 0x40800000, 0x3f800000,
             10, 0, 11, 21, 0x3f800000, 0x40800000, 0x40000000, 0x41000000]
  same: {type: u32, values: [1, 1, 1, 0,  1, 0, 1, 1]}
