shader: nearest.cl
entry: nearest
groups: 256
group_size: 64
buffers:
  points: {type: i32, count: 49152, random: 9}
  centres: {type: i32, count: 150, random: 10}
  choices: {type: u32, count: 16384}
args: [points, centres, choices, {u32: 50}]
