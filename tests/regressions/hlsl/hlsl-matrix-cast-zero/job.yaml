buffers: {r: {type: f32, values: [7]}, f: {type: f32, values: [7]}}
steps: [{shader: a.hlsl}, {shader: b.hlsl}]
expect: {r: [0], f: [0]}
