# Two passes: the first one's target, which holds floats, is the second one's texture.
images:
  scene: {size: [320, 240], format: rgba16f, wrap: clamp}
  picture: {size: [320, 240]}
steps:
  - shader: [sparks.vert, sparks.frag]
    draw: {topology: points, vertices: 1, instances: 110, blend: add, colour: scene, clear: [0.01, 0.01, 0.03, 1]}
  - shader: glow.frag
    draw: {colour: picture}
expect:
  picture: {file: glow.png, tolerance: 0.03, outliers: 200}
