# One lookup of a turned and magnified texture.
shader: bilinear.frag
images:
  bricks: {file: ../../../samples/pictures/bricks.png}
  picture: {size: [1920, 1080]}
draw: {colour: picture}
