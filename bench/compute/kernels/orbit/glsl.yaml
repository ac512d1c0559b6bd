shader: orbit.comp
target: tahiti
groups: 64
buffers:
  points: {type: f64, count: 4096, ramp: [-2, 0.001]}
uniforms: {steps: 64}
