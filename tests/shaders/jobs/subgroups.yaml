shader: subgroups.comp
target: tahiti
groups: 1
buffers:
  results: {type: u32, count: 24}
expect:
  results:
    type: u32
    values: [ 20,   9,  10, 1, 1234,   5, 3, 128,
              84, 201,  75, 1, 1234,  69, 3, 128,
             148, 393, 140, 1, 1234, 133, 3, 128]
