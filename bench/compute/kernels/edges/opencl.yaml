shader: edges.cl
entry: edges
groups: [8, 128]
group_size: [64, 4]
buffers:
  image: {type: u8, count: 263680, random: 4}
  sizes: {type: u8, count: 262144}
args: [image, sizes, {u32: 512}]
