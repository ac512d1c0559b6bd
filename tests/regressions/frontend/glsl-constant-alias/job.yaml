# A constant that copies a specialization constant does not take over its name.
shader: shader.comp
constants: {first: 3, second: 4}
buffers:
  result: {count: 4}
expect: {result: [34, 34, 34, 34]}
