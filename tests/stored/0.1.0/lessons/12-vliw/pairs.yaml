shader: pairs.comp
target: cypress
buffers:
  points: {type: f32, count: 512, fill: 2}
expect:
  points: {type: f32, count: 256, fill: 4}
