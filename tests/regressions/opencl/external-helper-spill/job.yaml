# Helper functions are internalized, so they get the kernel's register budget and do not spill.
shader: external_helper.cl
groups: 32
buffers:
  output: {type: f32, count: 524288}
  left: {type: f32, count: 32768, fill: 1}
  right: {type: f32, count: 32768, fill: 1}
args: [output, left, right, 256]
expect: {output: 512}
expect_stats: {scratch: {max: 16}}
