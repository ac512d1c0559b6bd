shader: hsa-v4.o
groups: 2
group_size: 2
buffers:
  out: {type: i32, count: 4}
args: [out, 100]
expect:
  out: [140, 141, 142, 143]
