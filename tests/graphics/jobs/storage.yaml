shader: storage.comp
images:
  source: {size: [2, 2], values: [[1, 0, 0, 1], [0.2, 0, 0, 0.2], [0.4, 0, 0, 0], [0, 0, 0, 0.4]]}
  layers: {size: [3, 1, 2], fill: 7}
  counts: {size: 2}
  volume: {size: [1, 1, 2], fill: 5}
expect:
  layers: {values: [[255, -32768], [51, -10200], [0, 0], [102, 0], [0, -20400], [0, 0]]}
  counts: 8
  volume: {values: [6, -3]}
