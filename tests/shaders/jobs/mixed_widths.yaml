shader: mixed_widths.spvasm
groups: 1
buffers:
  results: {type: f32, count: 4}
expect:
  results: {type: f32, values: [0.6, -0.8, 0.6, -0.8], tolerance: 1e-5}
