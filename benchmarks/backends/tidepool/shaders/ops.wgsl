@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@compute @workgroup_size(64) fn blit(@builtin(global_invocation_id) i: vec3u) { y[i.x] = a[i.x]; }
@compute @workgroup_size(64) fn relu(@builtin(global_invocation_id) i: vec3u) { y[i.x] = max(a[i.x], 0.0); }
@compute @workgroup_size(64) fn sigmoid(@builtin(global_invocation_id) i: vec3u) { y[i.x] = 1.0 / (1.0 + exp(-a[i.x])); }
@compute @workgroup_size(64) fn mul(@builtin(global_invocation_id) i: vec3u) { y[i.x] = a[i.x] * b[i.x]; }
