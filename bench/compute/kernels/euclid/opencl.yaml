shader: euclid.cl
entry: euclid
groups: 256
group_size: 64
buffers:
  pairs: {type: u32, count: 32768, random: 15}
  divisors: {type: u32, count: 16384}
args: [pairs, divisors]
