shader: tally.comp
target: tahiti
groups: 256
buffers:
  words: {type: u32, count: 65536, random: 2}
  counts: {type: u32, count: 1024}
