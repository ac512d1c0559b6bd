# With no vertex shader, a fragment shader covers its target. `lanewise run march.frag -o out.png` needs no job at all.
shader: march.frag
images:
  picture: {size: [320, 240]}
uniforms: {iTime: 1}
draw: {colour: picture}
expect:
  picture: {file: march.png, tolerance: 0.03, outliers: 200}
