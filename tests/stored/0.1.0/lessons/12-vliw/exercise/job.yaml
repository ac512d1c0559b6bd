shader: pack.s
target: cypress
registers:
  {R0.x: {ramp: [0.0, 1.0]}, R1.x: {ramp: [1.0, 2.0]}, R1.y: 2.0, R1.z: 3.0, R1.w: 4.0,
   R2.x: 5.0, R2.z: 7.0, R2.w: 8.0, R3.x: 9.0}
expect:
  R6.x: {ramp: [60.0, 19.0]}
expect_stats: {instructions: {max: 6}}   # four groups, and the two control-flow instructions
