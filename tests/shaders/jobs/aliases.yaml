shader: aliases.comp
buffers:
  to: {values: [0, 10, 20, 30]}
bind: {from: to}
uniforms: {trips: 3}
expect:
  to: {values: [3, 13, 23, 33]}
