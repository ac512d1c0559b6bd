# Loop counters, structures, arrays, `out` parameters and missing return values all start at zero, as in WebGL.
# x is 9 * 0.5, y is 3 * (0.5 + 0.5 + 0.5 + 1 + 1), and z is 3 * (0.5 + 0.5 + 0).
shader: shader.frag
images:
  picture: {size: [1, 1], format: rgba32f}
draw: {colour: picture}
expect:
  picture: [4.5, 10.5, 3, 1]
