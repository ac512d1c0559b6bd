# Translucent squares, about four deep.
shader: [cards.vert, tint.frag]
images:
  picture: {size: [1920, 1080]}
draw: {topology: strip, vertices: 4, instances: 32, blend: alpha, colour: picture, clear: [0, 0, 0, 1]}
