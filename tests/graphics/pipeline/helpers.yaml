shader: [helpers.vert, helpers.frag]
images:
  counts: {size: [70, 70]}
  picture: {size: [70, 70], format: rgba32f}
  depths: {size: [70, 70], format: depth, fill: 1}
uniforms: {trips: 3}
draw: {vertices: 15, colour: picture, depth: depths}
