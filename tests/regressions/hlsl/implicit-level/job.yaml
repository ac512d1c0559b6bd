# One texel for each pixel selects level 0. Two, or a bias of 1, select level 1, which holds the mean.
shader: sample.hlsl
images:
  map: {size: [2, 2], format: r32f, values: [1, 2, 3, 4], mipmaps: true}
  target: {size: [2, 2], format: rgba32f}
samplers: {nearest: {filter: nearest}}
draw: {colour: target}
expect:
  target: {values: [1, 2.5, 2.5, 1, 2, 2.5, 2.5, 1, 3, 2.5, 2.5, 1, 4, 2.5, 2.5, 1]}
