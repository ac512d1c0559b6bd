# textureGather returns the texels (i0, j1), (i1, j1), (i1, j0) and (i0, j0), where i0 = floor(u * width - 0.5).
shader: ../compiled-gather/shader.comp
target: tahiti
images:
  integers: {size: [3, 3], format: r32ui, values: [0, 1, 2, 3, 4, 5, 6, 7, 8], filter: nearest, wrap: clamp}
  floats: {size: [3, 3], format: r32f, values: [0, 1, 2, 3, 4, 5, 6, 7, 8], filter: nearest, wrap: clamp}
  layers: {size: [2, 2, 2], format: r32i, values: [0, 1, 2, 3, 4, 5, 6, 7], filter: nearest, wrap: clamp}
  cube: {size: [2, 2, 6], format: r32ui, values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23], filter: nearest}
  mirrored: {size: [3, 3], format: r32ui, values: [0, 1, 2, 3, 4, 5, 6, 7, 8], filter: nearest, wrap: mirror_once}
buffers:
  result: {type: u32, count: 28}
expect:
  result: [[3, 4, 1, 0], [7, 8, 5, 4], [4, 5, 2, 1], [3, 4, 1, 0], [6, 7, 5, 4], [18, 19, 17, 16], [4, 3, 0, 1]]
