shader: scale.comp
groups: 3
buffers:
  numbers: {count: 192}
uniforms: {stride: 100}
expect:
  numbers: {start: 128, count: 64, ramp: [207, 1]}
