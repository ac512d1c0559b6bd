# Textured squares with holes, so the depth test has to wait for the shader.
shader: [cards.vert, cutout.frag]
images:
  bricks: {file: ../../../samples/pictures/bricks.png, filter: nearest}
  picture: {size: [1920, 1080]}
  depths: {size: [1920, 1080], format: depth}
draw: {topology: strip, vertices: 4, instances: 16, colour: picture, depth: depths, clear: [0, 0, 0, 1], clear_depth: 1}
