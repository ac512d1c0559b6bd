shader: shade.comp
buffers:
  points: {type: f32, count: 256, ramp: [0, 1]}
expect:
  points: {file: shade.npy}
