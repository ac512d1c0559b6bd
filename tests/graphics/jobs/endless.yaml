shader: endless.frag
images:
  picture: {size: [5, 1], format: r32f, fill: -1}
draw: {colour: picture}
steps:
  - {uniforms: {stride: 0}, expect: {picture: -1}}
  - {uniforms: {stride: 1}, expect: {picture: {values: [-1, 212, 206, -1, 203]}}}
