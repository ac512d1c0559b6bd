# Post-processing: five taps of a picture of half floats, into an sRGB target.
images:
  scene: {size: [1920, 1080], format: rgba16f, wrap: clamp}
  picture: {size: [1920, 1080], format: srgba8}
steps:
  - {shader: fill.frag, draw: {colour: scene}}
  - {shader: blur.frag, draw: {colour: picture}}
