shader: nan.comp
buffers:
  heights: {type: f32, count: 64, ramp: [-8, 0.25]}
