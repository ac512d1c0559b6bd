shader: [wide_inputs.vert, wide_inputs.frag]
buffers:
  far:
    type: f64
    values: [[999999999999, 999999999999, 1000000000006], [1000000000003, 999999999999, 0], [999999999999, 1000000000003, 0]]
  counts: {type: i64, values: [0xffffffff, 0x200000001, 0, 0, 0, 0]}
images:
  picture: {size: [2, 2], format: rgba32f}
draw: {colour: picture}
expect:
  picture: {fill: [7, 3, 0.5, -2]}
