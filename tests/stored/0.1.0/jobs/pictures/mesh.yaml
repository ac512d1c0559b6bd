# A textured, lit torus: indexed triangles from one interleaved buffer, with culling and a depth test.
shader: [mesh.vert, mesh.frag]
buffers:
  torus: {file: torus.npy}
  triangles: {file: torus_indices.npy}
images:
  bricks: {file: bricks.png, format: srgba8, mipmaps: true}
  picture: {size: [320, 240], format: srgba8}
  depths: {size: [320, 240], format: depth}
uniforms:
  tilt: 0.75
  light: [3, 4, 1]
  projection: [[1.8, 0, 0, 0], [0, 2.4, 0, 0], [0, 0, -1.2, -1], [0, 0, -2.2, 0]]
draw:
  indices: triangles
  inputs:
    position: {buffer: torus, stride: 32}
    normal: {buffer: torus, stride: 32, offset: 12}
    uv: {buffer: torus, stride: 32, offset: 24}
  cull: back
  colour: picture
  depth: depths
  clear: [0.01, 0.015, 0.03, 1]
  clear_depth: 1
expect:
  picture: {file: mesh.png, tolerance: 0.03, outliers: 200}
