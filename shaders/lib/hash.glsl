// Repeatable random numbers. They use whole numbers only, so every machine gets the same ones.
#ifndef WK_HASH_GLSL
#define WK_HASH_GLSL

// A well-mixed one-to-one scramble of 32 bits. Range: any uint. Cost: 10.
uint wkHash(uint x) {
    x = (x ^ (x >> 16)) * 0x9E3779B1u;
    x = (x ^ (x >> 15)) * 0x85EBCA6Bu;
    return x ^ (x >> 16);
}

// A cell's key is a weighted sum of its coordinates, so a neighbour's key is one addition away.
const uvec4 wk_strides = uvec4(0xB5C4D2A7u, 0x6D2F93E1u, 0xD1A85B4Fu, 0x3E97C16Bu);

uint wk_key(int seed) { return wkHash(uint(seed) + 0x51ED270Bu); }
uint wk_key(ivec2 cell, int seed) { return wk_key(seed) + uint(cell.x) * wk_strides.x + uint(cell.y) * wk_strides.y; }
uint wk_key(ivec3 cell, int seed) { return wk_key(cell.xy, seed) + uint(cell.z) * wk_strides.z; }
uint wk_key(ivec4 cell, int seed) { return wk_key(cell.xyz, seed) + uint(cell.w) * wk_strides.w; }

// Four numbers in ±2^31, one led by each byte of a single multiplication. Multiplying the key by
// itself, not by a constant, is what breaks up the rows of keys. The lowest byte needs more help.
// Callers apply wk_unit once, to their result, rather than to every corner.
vec4 wk_draw(uint key) {
    uint h = (key ^ (key >> 16)) * key;
    return vec4(ivec4(uvec4(h << 8, h << 16, h, (h ^ (h >> 16)) << 24)));
}
const float wk_unit = 1.0 / 2147483648.0;

vec4 wk_random(uint key) {
    uint h = wkHash(key), g = wkHash(h + wk_strides.x);
    return vec4(uvec4(h >> 16, h & 0xFFFFu, g >> 16, g & 0xFFFFu)) * (1.0 / 65536.0);
}

// Four independent numbers for a whole-numbered cell; take .x for one. Range: [0, 1). Cost: 20 to 45.
vec4 wkRandom(int cell, int seed) { return wk_random(wk_key(ivec2(cell, 0), seed)); }
vec4 wkRandom(ivec2 cell, int seed) { return wk_random(wk_key(cell, seed)); }
vec4 wkRandom(ivec3 cell, int seed) { return wk_random(wk_key(cell, seed)); }
vec4 wkRandom(ivec4 cell, int seed) { return wk_random(wk_key(cell, seed)); }

#endif
