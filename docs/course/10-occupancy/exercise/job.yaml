shader: rows.comp
groups: 80
machine: {compute_units: 2}
buffers:
  rows: {count: 163840, ramp: [5120, 1]}
  sums: {count: 5120}
expect:
  sums: {ramp: [2703360, 32]}
expect_stats: {occupancy: {min: 8}, cycles: {max: 30000}}
