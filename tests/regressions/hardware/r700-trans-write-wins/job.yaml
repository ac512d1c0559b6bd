# If a vector slot and slot t write the same channel, slot t wins (Cemu commit 287560c3).
shader: shader.s
target: rv770
stage: fragment
images:
  picture: {size: [2, 2], format: rgba32f}
draw: {colour: picture}
expect:
  picture: [2, 0, 0, 1]
