# The border color replaces only the components that the format has.
shader: shader.comp
images:
  white: {size: [1, 1], format: r8, wrap: border, border: white}
  transparent: {size: [1, 1], format: rg8, wrap: border}
buffers:
  result: {type: f32, count: 8}
expect:
  result: [[1, 0, 0, 1], [0, 0, 0, 1]]
