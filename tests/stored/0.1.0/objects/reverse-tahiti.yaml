shader: reverse-tahiti.o
groups: 2
buffers:
  items: {type: u32, count: 256, ramp: [0, 1]}
uniforms: {scale: 3}
expect:
  items: {ramp: [0, 3]}
