# Thousands of small points that add up in a target of half floats.
shader: [sparks.vert, ../../../samples/pictures/sparks.frag]
images:
  picture: {size: [1920, 1080], format: rgba16f}
draw: {topology: points, vertices: 20000, blend: add, colour: picture, clear: [0, 0, 0, 1]}
