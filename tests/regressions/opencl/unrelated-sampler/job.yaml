# A kernel that needs an unsupported feature does not block the others in its file.
shader: kernels.cl
entry: store_index
group_size: 4
buffers:
  result: {type: i32, count: 4}
args: [result]
expect: {result: [0, 1, 2, 3]}
