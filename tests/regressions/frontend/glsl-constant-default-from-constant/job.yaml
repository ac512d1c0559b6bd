# A default that is computed from other specialization constants follows their values, and can be overridden.
shader: shader.comp
constants: {gain: 2.5, width: 3, limit: 100}
buffers:
  result: {count: 4}
expect: {result: [2.5, 2.5, 100, 11]}
