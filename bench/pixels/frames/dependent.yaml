# Lookups whose places come from other lookups, all over a texture as large as the picture.
images:
  bricks: {file: ../../../samples/pictures/bricks.png}
  scene: {size: [1920, 1080], wrap: mirror}
  picture: {size: [1920, 1080]}
steps:
  - {shader: fill.frag, draw: {colour: scene}}
  - {shader: dependent.frag, draw: {colour: picture}}
