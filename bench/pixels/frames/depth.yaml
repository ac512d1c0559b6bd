# Opaque squares, about eight deep, most of which the depth test hides.
shader: [cards.vert, tint.frag]
images:
  picture: {size: [1920, 1080]}
  depths: {size: [1920, 1080], format: depth}
draw: {topology: strip, vertices: 4, instances: 64, colour: picture, depth: depths, clear: [0, 0, 0, 1], clear_depth: 1}
