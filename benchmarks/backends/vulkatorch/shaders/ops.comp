#version 450
#include "vkc/random.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) buffer Y { float y[]; };
layout(binding = 1) buffer A { float a[]; };
layout(binding = 2) buffer B { float b[]; };
layout(push_constant) uniform P { float p, q, seed; };
#define I gl_GlobalInvocationID.x
void fill() { y[I] = p; }
void relu() { y[I] = max(a[I], 0.0); }
void mul() { y[I] = a[I] * b[I]; }
void scale() { y[I] *= p; }
void uniform_() { y[I] = mix(p, q, rand01(seed, I)); }
void normal() { y[I] = p + q * gauss(seed, I); }
void bernoulli() { y[I] = float(rand01(seed, I) < p); }
