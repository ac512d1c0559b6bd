shader: cutout.frag
images:
  bricks: {file: bricks.png, mipmaps: true}
  picture: {size: [320, 240]}
draw: {colour: picture, clear: [0.1, 0.25, 0.45, 1]}
expect:
  picture: {file: cutout.png, tolerance: 0.03, outliers: 200}
