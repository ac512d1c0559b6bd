shader: [shapes.vert, shapes.frag]
buffers:
  corner: {type: f32, values: [[-0.8, -0.7], [0.1, -0.9], [-0.6, 0.2], [0.3, 0.1], [-0.5, 0.9], [0.7, 0.8], [0.9, -0.2], [0.2, -0.4], [0.6, -0.8]]}
  tint: {type: u8, count: 36, random: 3}
  shifts: {type: f32, values: [[0, 0], [0.11, -0.07], [-0.13, 0.05]]}
  strips: {type: u16, values: [0, 1, 2, 3, 4, 65535, 8, 6, 7, 5]}
images:
  a: {size: [90, 70]}
  b: {size: [90, 70], format: rgba32f}
  c: {size: [90, 70], format: srgba8, fill: 0.5}
  d: {size: [90, 70], format: rgba32f}
  e: {size: [90, 70], format: rgba16f, fill: [0.2, 0.4, 0.6, 0.8]}
  f: {size: [90, 70], format: rgba32f}
  g: {size: [90, 70], format: rgba32f}
  h: {size: [90, 70], format: rgba32f}
  depths: {size: [90, 70], format: depth}
uniforms: {spread: 0.3, cut: 0}
draw:
  inputs: {shift: {buffer: shifts, per_instance: true}}
steps:
  - draw: {colour: [a, b], instances: 3, depth: depths, clear_depth: 0.6, clear: [0, 0, 1, 1]}
  - draw: {colour: [c, d], topology: strip, indices: strips, instances: 2, blend: alpha, provoking: first}
    uniforms: {cut: 1}
  - draw: {colour: [e, f], topology: fan, first: 1, vertices: 7, cull: front, viewport: [-10, 5, 110, 50], scissor: [3, 9, 70, 55],
           blend: {colour: [one_minus_target, source_alpha, subtract], alpha: [one, one, max]}}
  - draw: {colour: [g, h], topology: strip, front: clockwise, depth: depths, depth_test: greater, depth_write: false}
    uniforms: {spread: 1.4, cut: 1}
  - draw: {colour: a, topology: points, vertices: 4}
    uniforms: {spread: 0}
