# A lit and textured mesh, with eight values to interpolate and sRGB at both ends.
shader: [../../../samples/pictures/mesh.vert, ../../../samples/pictures/mesh.frag]
buffers:
  torus: {file: ../../../samples/pictures/torus.npy}
  triangles: {file: ../../../samples/pictures/torus_indices.npy}
images:
  bricks: {file: ../../../samples/pictures/bricks.png, format: srgba8, mipmaps: true}
  picture: {size: [1920, 1080], format: srgba8}
  depths: {size: [1920, 1080], format: depth}
uniforms:
  tilt: 0.75
  light: [3, 4, 1]
  projection: [[2.4, 0, 0, 0], [0, 3.2, 0, 0], [0, 0, -1.2, -1], [0, 0, -2.2, 0]]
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
