shader: collatz.cl
entry: collatz
groups: 256
group_size: 64
buffers:
  lengths: {type: u32, count: 16384}
args: [lengths]
