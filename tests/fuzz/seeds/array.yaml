shader: idle.s
buffers:
  a: &array {file: input.npy}
  b: {type: f16, count: 4, ramp: [1, 0.5], address: 0x1000}
  c: {type: u64, count: 3, random: 7, pointers: {8: {address: b, offset: 2}}}
images:
  map: {file: input.npy, kind: 2d, mipmaps: true, wrap: [clamp, mirror], max_lod: 2}
  cube: {size: [2, 2, 6], kind: cube, format: rgb10_a2, fill: [0, 0.5, 1, 1]}
  layers: {levels: [bricks.png], format: srgba8}
samplers: {near: {filter: nearest, compare: less, border: white}}
steps:
  - {registers: {'s[0:7]': {image: map}, 'v[4:5]': 0x100000000}, expect: {v4: 0}}
  - {lds: [1, 2], code_address: 0x4000, entry: 0, resources: {vgprs: 8, scratch: 16}}
expect:
  a: *array
  map: {at: [1, 1], size: [2, 2], fill: 0, tolerance: 0.5, outliers: 4}
expect_stats: {waves: {min: 1, max: 2}}
save: {a: a.npy, map: map.png}
