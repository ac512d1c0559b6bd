# A floor in perspective, which passes through all of its texture's levels.
shader: [floor.vert, trilinear.frag]
images:
  bricks: {file: ../../../samples/pictures/bricks.png, mipmaps: true}
  picture: {size: [1920, 1080]}
draw: {topology: strip, vertices: 4, colour: picture}
