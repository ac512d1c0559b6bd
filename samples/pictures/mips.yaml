shader: [mips.vert, mips.frag]
images:
  bricks: {file: bricks.png, mipmaps: true}
  picture: {size: [320, 240]}
draw: {vertices: 768, colour: picture, clear: [0.1, 0.12, 0.2, 1]}
expect:
  picture: {file: mips.png, tolerance: 0.03, outliers: 200}
