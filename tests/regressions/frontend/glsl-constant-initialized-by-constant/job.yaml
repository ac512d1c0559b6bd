# A specialization constant that is initialized by another one has an id of its own.
shader: shader.comp
constants: {0: 3, 1: 4}
buffers:
  result: {count: 2}
expect: {result: [3, 4]}
