shader: [slope-vertex-r600.o, slope-fragment-r600.o]
buffers:
  corner: {type: f32, values: [[-1, -1], [0.8125, -1], [-1, 0.8125]]}
images:
  picture: {size: [8, 8], format: rgba32f}
draw: {colour: picture, clear: [0, 0, 0, 1]}
expect:
  picture: {file: slope.npy, tolerance: 1e-5}
