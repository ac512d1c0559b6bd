# In dwords, std140 puts v at 4, list at 8 (stride 4), columns at 16 (4), rows at 24 (4) and inner at 36 (4).
# std430 puts v at 4, list at 7 (1), columns at 10 (2), rows at 14 (2) and inner at 20 (4).
shader: layouts.comp
groups: 1
buffers:
  wide: {type: f32, count: 44, ramp: [0, 1]}
  narrow: {type: f32, count: 28, ramp: [0, 1]}
  results: {type: f32, count: 32}
expect:
  results:
    type: f32
    values: [5,  8, 17, 24, 28, 32, 39, 3332,   5, 7, 11, 14, 16, 18, 23, 1918,
             6, 12, 21, 25, 29, 33, 43, 3332,   6, 8, 13, 15, 17, 19, 27, 1918]
