shader: mix.cl
groups: [2, 1]
group_size: 2
global_offset: 1
buffers:
  out: {type: f32, count: 32}
  in: {file: input.npy}
args: [out, in, {i32: [1, 2]}, {local: 16}]
expect: {out: {values: [6, 6], start: 4, ulps: 2}}
