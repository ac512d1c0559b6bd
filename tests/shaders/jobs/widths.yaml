shader: widths.comp
groups: 1
constants: {scale: 0.25, big: 5000000000, small: -100}
uniforms: {first: 200, second: -300, turn: [[0, 0, 0], [1e10, 2e10, 3e10]]}
buffers:
  bytes: {values: [1, 2, 100]}
  halves: {values: [0.5, -3, 1000]}
  doubles: {type: f64, values: [1, 2, 3]}
  longs: {count: 3}
  records:
    count: 2
    values: [{tag: 7, colour: [1, 2, 3], place: [0.1, 0.2, 1e15], steps: [1, -2, 3, -4], last: -5}]
expect:
  bytes: {values: [44, 202, 201]}
  halves: {values: [1, -6, 2000]}
  doubles: {values: [10000000000.75, 20000000001.25, 30000000001]}
  longs: {values: [15000000000, -100, -300]}
  records:
    values:
      - {tag: 7, colour: [1, 2, 3], place: [0.1, 0.2, 1e15], steps: [1, -2, 3, -4], last: -5}
      - {tag: 7, colour: [1, 2, 3], place: [0.1, 0.2, 1000000000000002], steps: [4, -3, 2, -1], last: -5}
