shader: orbit.cl
entry: orbit
target: tahiti
groups: 64
group_size: 64
buffers:
  points: {type: f64, count: 4096, ramp: [-2, 0.001]}
args: [points, {u32: 64}]
