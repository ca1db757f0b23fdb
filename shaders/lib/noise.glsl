// Every noise, and the sums that make them fractal: the one include that most shaders need.
//
// The four noises are wkValue, wkPerlin, wkSimplex and wkCellular. Each takes a vec2, vec3 or vec4,
// stays in [-1, 1], has features about one unit wide, and is called in the same five ways:
//
//     wkSimplex(p)
//     wkSimplex(p, seed)                          another seed is another pattern
//     wkSimplex(p, seed, period)                  repeats every `period`, on each axis where that is not 0
//     wkSimplexGrad(p, seed, gradient)            also writes the exact gradient
//     wkSimplexGrad(p, seed, period, gradient)
//
// To loop in time, make time one more axis, with a period: wkSimplex(vec3(p, t), 0, vec3(0, 0, 5)).
#ifndef WK_NOISE_GLSL
#define WK_NOISE_GLSL

#include <welkin/value.glsl>
#include <welkin/perlin.glsl>
#include <welkin/simplex.glsl>
#include <welkin/cellular.glsl>
#include <welkin/sums.glsl>

#endif
