shader: wide_subgroups.comp
target: tahiti
groups: 1
buffers:
  Results: {fill: 1}
expect:
  Results:
    values: {sum: 32000000001024, before: 133143987106, least: -69269232549888, first: -32768, moved: 0.1, same: false}
