shader: resources.hlsl
groups: 1
uniforms:
  gain: 2
  shift: [0.5, 0.5, 0.5]
  by_rows: [[1, 2, 3], [4, 5, 6]]
  by_columns: [[0, 0, 0], [100, 200, 300]]
buffers:
  before: {values: [{place: [1, 0, 0], mass: 1}, {place: [2, 0, 0], mass: 2}]}
  spare: {values: [{place: 0, mass: 10}]}
  after: {count: 2}
  raw: {values: [7, 7]}
  colours: {count: 4}
images:
  red: {size: [1, 1], fill: [1, 0, 0, 1]}
  green: {size: [1, 1], fill: [0, 1, 0, 1]}
  table: {size: 2, format: rgba32f, values: [10, 0, 0, 0, 20, 0, 0, 0]}
  maps[0]: {size: [1, 1], fill: [0, 0, 1, 0]}
  maps[1]: {size: [1, 1], fill: 0}
  maps[2]: {size: [1, 1], fill: [0, 0, 0, 1]}
samplers:
  nearest: {filter: nearest}
expect:
  after: {values: [{place: [142.5, 252.5, 363.5], mass: 12}, {place: [143.5, 252.5, 363.5], mass: 11}]}
  raw: {values: [7, 10]}
  colours: {values: [[2, 0, 0, 2], [0, 2, 0, 2], [10, 0, 1, 0], [20, 0, 0, 1]]}
