shader: extensions.comp
groups: 1
buffers:
  Sums: {values: {sum: 1, count: 0}}
  parts[0]: {values: {weight: 0.5}}
  parts[1]: {values: {weight: 2}}
expect:
  Sums: {values: {sum: 88.5, count: 70}}
