# On R600 and R700, an AR value outside -256 to 255 becomes -256 (Cemu commit e33db57f).
shader: shader.s
target: rv770
stage: fragment
images:
  picture: {size: [2, 2], format: rgba32f}
draw: {colour: picture}
expect:
  picture: [-256, 0, 0, 1]
