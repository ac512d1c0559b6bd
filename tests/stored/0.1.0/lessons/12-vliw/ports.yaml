shader: ports.s
target: cypress
registers:
  {R1.x: 1.0, R1.y: 2.0, R1.z: 3.0, R1.w: 4.0,
   R2.x: 5.0, R2.y: 6.0, R2.z: 7.0, R2.w: 8.0,
   R3.x: 9.0, R3.y: 10.0, R3.z: 11.0, R3.w: 12.0}
expect: {R5.y: 16.0}
