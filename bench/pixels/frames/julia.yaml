# A short loop that neighbouring pixels leave at different times.
shader: julia.frag
images:
  picture: {size: [1920, 1080]}
draw: {colour: picture}
