# A built-in function of constants is a constant expression (GLSL ES 3.00, section 4.3.3).
shader: shader.frag
images:
  picture: {size: [2, 2], format: rgba32f}
draw: {colour: picture}
expect:
  picture: [0.5, 0, 0, 1]
