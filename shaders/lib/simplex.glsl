// Ken Perlin's simplex noise: a random slope at each corner of a grid of triangles (tetrahedra in
// 3D), each fading out with distance. It has no square look, and n + 1 corners where Perlin noise
// has 2^n. noise.glsl lists the ways to call it.
//
// The grid is a square one squashed along its long diagonal. Here it is also turned, so that whole
// steps of the grid run along every axis, which lets it repeat; the diagonal is the last axis,
// so the plane of the others cuts it evenly. The columns of each `steps` matrix are those steps.
#ifndef WK_SIMPLEX_GLSL
#define WK_SIMPLEX_GLSL

#include <welkin/lattice.glsl>

const float wk_simplexSize = 1.5; // Makes features as wide as Perlin noise's.

const mat2 wk_steps2 = mat2(1, -1, 1, 1);
const mat3 wk_steps3 = mat3(1, -1, 0, 1, 1, -2, 1, 1, 1);
const mat4 wk_steps4 = mat4(1, -1, 1, -1, 1, 1, -1, -1, 1, -1, -1, 1, 1, 1, 1, 1);

// The key of the corner at cell + far. With no period that is an addition or two; with one,
// the corner is first carried back to the first period.
uint wk_simplexKey(vec2 cell, bvec2 far, vec2 cells, int seed) {
    if (cells == vec2(0.0)) {
        return wk_key(ivec2(cell), seed) + (far.x ? wk_strides.x : 0u) + (far.y ? wk_strides.y : 0u);
    }
    vec2 corner = cell + vec2(far), q = corner * wk_steps2 * 0.5;
    return wk_key(ivec2(corner - wk_steps2 * vec2(wk_laps(q.x, cells.x), wk_laps(q.y, cells.y))), seed);
}

uint wk_simplexKey(vec3 cell, bvec3 far, vec3 cells, int seed) {
    if (cells == vec3(0.0)) {
        return wk_key(ivec3(cell), seed) + (far.x ? wk_strides.x : 0u) + (far.y ? wk_strides.y : 0u)
            + (far.z ? wk_strides.z : 0u);
    }
    vec3 corner = cell + vec3(far), q = corner * wk_steps3 * (1.0 / vec3(2, 6, 3));
    vec3 laps = vec3(wk_laps(q.x, cells.x), wk_laps(q.y, cells.y), wk_laps(q.z, cells.z));
    return wk_key(ivec3(corner - wk_steps3 * laps), seed);
}

uint wk_simplexKey(vec4 cell, bvec4 far, vec4 cells, int seed) {
    if (cells == vec4(0.0)) {
        return wk_key(ivec4(cell), seed) + (far.x ? wk_strides.x : 0u) + (far.y ? wk_strides.y : 0u)
            + (far.z ? wk_strides.z : 0u) + (far.w ? wk_strides.w : 0u);
    }
    vec4 corner = cell + vec4(far), q = corner * wk_steps4 * 0.25;
    vec4 laps = vec4(wk_laps(q.x, cells.x), wk_laps(q.y, cells.y), wk_laps(q.z, cells.z), wk_laps(q.w, cells.w));
    return wk_key(ivec4(corner - wk_steps4 * laps), seed);
}

// Adds one corner, `offset` away, to a sum and its gradient. A corner's reach, the square root
// of 0.5, is the height of a simplex, so it has faded out wherever it stops being a corner.
#define WK_SIMPLEX_CORNER_(T) \
    void wk_simplexCorner(T offset, uint key, inout float sum, inout T gradient) { \
        T slope = T(wk_draw(key)); \
        float near = max(0.5 - dot(offset, offset), 0.0), near2 = near * near, rise = dot(slope, offset); \
        sum += near2 * near2 * rise; \
        gradient += near2 * near2 * slope - 8.0 * near2 * near * rise * offset; \
    }
WK_SIMPLEX_CORNER_(vec2)
WK_SIMPLEX_CORNER_(vec3)
WK_SIMPLEX_CORNER_(vec4)

// 2D simplex noise. Range: [-1, 1]. Cost: 85, or 125 with the gradient.
float wkSimplexGrad(vec2 p, int seed, vec2 period, out vec2 gradient) {
    const float squash = 0.211324865; // (1 - 1/√3) / 2
    const vec2 size = wk_simplexSize * sqrt(vec2(2.0, 2.0 / 3.0));
    vec2 x = wk_fit(period.x, size.x), y = wk_fit(period.y, size.y);
    vec2 cells = vec2(x.x, y.x), scale = vec2(x.y, y.y);

    vec2 grid = wk_steps2 * (p * scale), cell = floor(grid), f = grid - cell;
    vec2 offset = f - squash * (f.x + f.y);
    bvec2 second = bvec2(f.x >= f.y, f.x < f.y);

    float sum = 0.0;
    vec2 g = vec2(0.0);
    wk_simplexCorner(offset, wk_simplexKey(cell, bvec2(false), cells, seed), sum, g);
    wk_simplexCorner(offset + mix(vec2(squash), vec2(squash - 1.0), second), wk_simplexKey(cell, second, cells, seed), sum, g);
    wk_simplexCorner(offset + (2.0 * squash - 1.0), wk_simplexKey(cell, bvec2(true), cells, seed), sum, g);

    vec2 eased = wk_ease(sum, 68.0 * wk_unit);
    gradient = (g - squash * (g.x + g.y)) * wk_steps2 * scale * eased.y;
    return eased.x;
}

// 3D simplex noise. Range: [-1, 1]. Cost: 160, or 230 with the gradient.
float wkSimplexGrad(vec3 p, int seed, vec3 period, out vec3 gradient) {
    const float squash = 1.0 / 6.0;
    const vec3 size = wk_simplexSize * sqrt(vec3(2.0, 6.0, 0.75));
    vec2 x = wk_fit(period.x, size.x), y = wk_fit(period.y, size.y), z = wk_fit(period.z, size.z);
    vec3 cells = vec3(x.x, y.x, z.x), scale = vec3(x.y, y.y, z.y);

    vec3 q = p * scale, grid = vec3(q.z + q.y + q.x, q.z + q.y - q.x, q.z - 2.0 * q.y); // wk_steps3 * q
    vec3 cell = floor(grid), f = grid - cell, offset = f - squash * (f.x + f.y + f.z);
    // The corners are reached by stepping along the axes, from the largest fraction to the smallest.
    bool xy = f.x >= f.y, yz = f.y >= f.z, xz = f.x >= f.z;
    bvec3 second = bvec3(xy && xz, !xy && yz, !xz && !yz), third = bvec3(xy || xz, !xy || yz, !xz || !yz);

    float sum = 0.0;
    vec3 g = vec3(0.0);
    wk_simplexCorner(offset, wk_simplexKey(cell, bvec3(false), cells, seed), sum, g);
    wk_simplexCorner(offset + mix(vec3(squash), vec3(squash - 1.0), second), wk_simplexKey(cell, second, cells, seed), sum, g);
    wk_simplexCorner(offset + mix(vec3(2.0 * squash), vec3(2.0 * squash - 1.0), third), wk_simplexKey(cell, third, cells, seed), sum, g);
    wk_simplexCorner(offset + (3.0 * squash - 1.0), wk_simplexKey(cell, bvec3(true), cells, seed), sum, g);

    vec2 eased = wk_ease(sum, 82.0 * wk_unit);
    gradient = (g - squash * (g.x + g.y + g.z)) * wk_steps3 * scale * eased.y;
    return eased.x;
}

// 4D simplex noise. Range: [-1, 1]. Cost: 290, or 400 with the gradient.
float wkSimplexGrad(vec4 p, int seed, vec4 period, out vec4 gradient) {
    const float squash = 0.138196601; // (1 - 1/√5) / 4
    const vec4 size = wk_simplexSize * sqrt(vec4(4.0, 4.0, 4.0, 0.8));
    vec2 x = wk_fit(period.x, size.x), y = wk_fit(period.y, size.y);
    vec2 z = wk_fit(period.z, size.z), w = wk_fit(period.w, size.w);
    vec4 cells = vec4(x.x, y.x, z.x, w.x), scale = vec4(x.y, y.y, z.y, w.y);

    vec4 grid = wk_steps4 * (p * scale), cell = floor(grid), f = grid - cell;
    vec4 offset = f - squash * (f.x + f.y + f.z + f.w);
    // For each axis, how many others have a larger fraction, and so are stepped along before it.
    vec3 a = step(f.yzw, f.xxx), b = step(f.zww, f.yyz);
    vec4 rank = vec4(3.0 - a.x - a.y - a.z, 2.0 + a.x - b.x - b.y, 1.0 + a.y + b.x - b.z, a.z + b.y + b.z);

    float sum = 0.0;
    vec4 g = vec4(0.0);
    for (int corner = 0; corner < 5; corner++) {
        bvec4 far = corner == 0 || corner == 4 ? bvec4(corner) : lessThan(rank, vec4(corner));
        vec4 back = vec4(float(corner) * squash);
        wk_simplexCorner(offset + mix(back, back - 1.0, far), wk_simplexKey(cell, far, cells, seed), sum, g);
    }

    vec2 eased = wk_ease(sum, 92.0 * wk_unit);
    gradient = (g - squash * (g.x + g.y + g.z + g.w)) * wk_steps4 * scale * eased.y;
    return eased.x;
}

WK_SHORT_FORMS_(wkSimplex, wkSimplexGrad, vec2)
WK_SHORT_FORMS_(wkSimplex, wkSimplexGrad, vec3)
WK_SHORT_FORMS_(wkSimplex, wkSimplexGrad, vec4)

// A swirling flow that neither gathers nor thins, as smoke moves: the curl of simplex noise,
// after Robert Bridson. Range: speeds of about 1.5, rarely over 6. Cost: 125 in 2D, 600 in 3D.
vec2 wkCurl(vec2 p, int seed, vec2 period) {
    vec2 g;
    wkSimplexGrad(p, seed, period, g);
    return vec2(g.y, -g.x);
}

vec3 wkCurl(vec3 p, int seed, vec3 period) {
    vec3 x, y, z;
    wkSimplexGrad(p, 3 * seed, period, x);
    wkSimplexGrad(p + 0.37, 3 * seed + 1, period, y);
    wkSimplexGrad(p + 0.71, 3 * seed + 2, period, z);
    return vec3(z.y - y.z, x.z - z.x, y.x - x.y);
}

vec2 wkCurl(vec2 p, int seed) { return wkCurl(p, seed, vec2(0.0)); }
vec3 wkCurl(vec3 p, int seed) { return wkCurl(p, seed, vec3(0.0)); }

#endif
