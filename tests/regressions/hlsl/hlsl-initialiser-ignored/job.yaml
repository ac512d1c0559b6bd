shader: a.hlsl
buffers: {r: {type: f32, count: 4}}
expect: {r: [0, 2, 4, 6]}
