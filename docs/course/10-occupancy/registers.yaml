shader: registers.s
groups: 80
machine: {compute_units: 2}
