# Vulkan's conventions: y points down, depths start at 0, the first vertex provokes, and counter-clockwise is as seen.
# The second triangle is nearer than depth 0, so it is clipped away; OpenGL would draw it.
shader: [vulkan.vert, vulkan.frag]
buffers:
  position: {type: f32, values: [[-1, -1, 0.25], [-1, 1, 0.25], [1.5, -1, 0.25], [-1, -1, -0.5], [-1, 3, -0.5], [3, -1, -0.5]]}
  turns: {type: f32, values: [1, 0, 0, 1]}
images:
  stripes: {set: 1, binding: 2, size: [2, 1], format: r32f, values: [10, 20]}
  picture: {size: [2, 2], format: rgba32f, fill: 9}
samplers:
  how: {filter: nearest, wrap: mirror}
uniforms: {scale: 2}
draw:
  inputs: {turn: {buffer: turns, per_instance: true}}
  cull: back
  colour: picture
expect:
  picture: {values: [[-1, 0.25, 20, 1], [-1, 0.25, 20, 1], [1, 0.25, 20, 1], [9, 9, 9, 9]], tolerance: 1e-6}
