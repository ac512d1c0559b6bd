shader: series.comp
target: tahiti
groups: 64
machine: {compute_units: 1}
buffers:
  weights: {count: 128, ramp: [1, 0.125]}
  items: {count: 4096, ramp: [0, 0.000244140625]}
expect:
  items: {file: expected.npy, tolerance: 1e-4}
expect_stats: {cycles: {max: 11000}}
