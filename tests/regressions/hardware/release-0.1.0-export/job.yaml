# shader.o is ../compiled-export-without-x/shader.frag as release 0.1.0 compiled it, with no workarounds for errata.
shader: shader.o
images:
  target: {size: [1, 1], format: rgba32f}
draw: {colour: target, clear: [0, 0, 0, 0]}
expect:
  target: [0, 0.25, 0.5, 1]
