shader: pixel.s
stage: fragment
images:
  ramp: {size: [2, 1], format: rg32f, values: [[0, 8], [4, 0]], wrap: clamp}
  mrt0: {size: [4, 1], format: rgba32f}
registers: {'s[0:7]': {image: ramp}, 's[8:11]': {sampler: ramp}, s12: primitive_mask}
draw:
  interpolants:
    - [[0, 0], [1, 0], [0, 1]]   # at the first corner, and at the ends of the first row and column
    - 10
  colour: mrt0
expect:
  mrt0: {values: [[0, 8, 0, 1], [10, 6, 0, 1], [30, 2, 0, 1], [40, 0, 0, 1]]}
