# 460,800 triangles of four or five pixels each.
shader: [grid.vert, tint.frag]
images:
  picture: {size: [1920, 1080]}
  depths: {size: [1920, 1080], format: depth}
draw: {topology: strip, vertices: 1282, instances: 360, colour: picture, depth: depths, clear: [0, 0, 0, 1], clear_depth: 1}
