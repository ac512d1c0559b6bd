# The compiler has to enable the X channel of the export, although the shader does not write it.
shader: shader.frag
images:
  target: {size: [1, 1], format: rgba32f}
draw: {colour: target, clear: [0, 0, 0, 0]}
expect:
  target: [0, 0.25, 0.5, 1]
