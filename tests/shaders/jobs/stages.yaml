shader: [stages.hlsl, stages.hlsl]
images:
  picture: {size: [2, 2], format: rgba32f}
draw: {vertices: 3, colour: picture}
expect:
  picture: {fill: [1, 2, 3, 4], tolerance: 1e-6}
