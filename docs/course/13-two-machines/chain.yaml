shader: chain.comp
groups: 64
machine: {compute_units: 1}
buffers:
  items: {count: 4096, fill: 0.5}
expect:
  items: {fill: 2, tolerance: 1e-5}
