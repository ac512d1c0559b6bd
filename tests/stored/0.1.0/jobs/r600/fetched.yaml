# An R700 draw as a console game has it: a vertex shader with a fetch shader and constants, big-endian vertices and
# indices, and a pixel shader whose inputs are in GPRs when it starts. `lanewise asm --raw` makes bare words of each.
target: rv770
shader: [fetched_vertex.s, fetched_pixel.s]
buffers:
  # x, y and a brightness for each corner
  corners: {type: f32, byte_order: big, values: [0, 0, 0,  1, 0, 4,  0, 1, 0,  1, 1, 4]}
  order: {type: u16, byte_order: big, values: [0, 1, 2, 2, 1, 3]}
  placing: {type: f32, values: [2, 2, -1, -1]}
  tint: {type: f32, values: [1, 10, 0, 0]}
images:
  picture: {size: [4, 1], format: rgba32f}
registers:
  vertex: {resource160: {buffer: corners, stride: 12}, constants: placing}
  fragment: {cb0: tint}
draw:
  fetch_shader: fetched_fetch.s
  semantics: [7, 3]           # R1 takes semantic 7, and R2 semantic 3
  indices: order
  input_gprs: [position, 0]   # R0 is the pixel's position, and R1 the first parameter
  colour: picture
expect:
  picture: {values: [0.5, 5, 0.5, 1,  1.5, 15, 1.5, 1,  2.5, 25, 2.5, 1,  3.5, 35, 3.5, 1], tolerance: 1e-5}
