# Constant initializers with built-in functions that glslang does not fold, globally and locally.
shader: shader.comp
options: -DSIZE=5
buffers:
  result: {fill: 9}
expect: {result: [-2, -4, 3, 6, 2]}
