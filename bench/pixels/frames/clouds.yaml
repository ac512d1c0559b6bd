# Integer hashes and blends: five octaves of value noise.
shader: clouds.frag
images:
  picture: {size: [1920, 1080]}
draw: {colour: picture}
