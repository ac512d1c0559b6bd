shader: chase.comp
options: -DSPARE_KB=16
groups: 80
machine: {compute_units: 2}
buffers:
  next: {count: 46080, ramp: [5120, 1]}
  ends: {count: 5120}
expect:
  ends: {count: 64, ramp: [41023, -1]}
