shader: range-tahiti.o
groups: 2
group_size: 3
global_offset: 10
buffers:
  out: {type: i32, count: 6}
args: [out, {i8: -10}, {local: 12}]
expect:
  out: [12102, 12101, 12100, 12205, 12204, 12203]
