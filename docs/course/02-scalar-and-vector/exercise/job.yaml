shader: seeds.comp
groups: 8
buffers:
  numbers: {count: 512}
expect:
  numbers: {file: expected.npy}
expect_stats: {vector_instructions: {max: 64}}
