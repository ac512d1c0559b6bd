shader: nearest.comp
groups: 256
buffers:
  points: {type: i32, count: 49152, random: 9}
  centres: {type: i32, count: 150, random: 10}
  choices: {type: u32, count: 16384}
uniforms: {count: 50}
