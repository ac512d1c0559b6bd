shader: discarded_index.frag
uniforms: {trips: 2}
images:
  picture: {size: [6, 1], format: r32f}
draw: {colour: picture}
expect:
  picture: {values: [2, 20, 0, 0, 0, 0]}
