shader: read.s
expect: {s2: 160, s3: 50}
