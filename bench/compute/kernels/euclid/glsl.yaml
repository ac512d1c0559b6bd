shader: euclid.comp
groups: 256
buffers:
  pairs: {type: u32, count: 32768, random: 15}
  divisors: {type: u32, count: 16384}
