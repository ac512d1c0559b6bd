shader: [linear.vert, linear.frag]
images:
  errors: {size: [21, 13], format: rgba32f, fill: 1}
draw: {vertices: 3, colour: errors}
expect:
  errors: {fill: 0, tolerance: 1e-3}
