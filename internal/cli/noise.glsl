// A height map, a normal map or a volume. The command defines NOISE, SUM, SIGNED, NORMALS, SIZE, SHARED_EDGES and
// OFFSET, and sets the constants.
#include <welkin/noise.glsl>

const int octaves = 1, seed = 0;
const float scale = 1.0, gain = 0.5, lacunarity = 2.0, relief = 1.0;
const bool tile = false;

// The pixels from one picture to the next. A terrain's outer samples lie on its edges, and are its neighbours' too.
const vec3 PITCH = SHARED_EDGES ? SIZE - 1.0 : SIZE;

SUM(sum, vec2, NOISE(p, seed, period))
SUM(sum, vec3, NOISE(p, seed, period))

float toUnitRange(float h) { return SIGNED ? 0.5 + 0.5 * h : h; }

// Features are `scale` to the picture's width, and round whatever its shape. Range: [0, 1].
float height(vec2 pixel) {
    float unit = scale / PITCH.x;
    if (SHARED_EDGES && tile) pixel = mod(pixel, PITCH.xy); // So that opposite edges have the same bits.
    return toUnitRange(sum(pixel * unit, seed, tile ? PITCH.xy * unit : vec2(0.0), wkOctaves(octaves, gain, lacunarity)));
}

// The slices of a volume lie side by side, or one below another.
float density(vec2 pixel) {
    ivec2 cell = ivec2(pixel) / ivec2(SIZE);
    int slice = cell.x + int(iResolution.y - pixel.y) / int(SIZE.y);
    vec3 texel = vec3(pixel - vec2(cell) * SIZE.xy, float(slice) + 0.5);
    float unit = scale / SIZE.x;
    return toUnitRange(sum(texel * unit, seed, SIZE * unit, wkOctaves(octaves, gain, lacunarity)));
}

void mainImage(out vec4 colour, vec2 pixel) {
    // These sums are exact, so a sample that two pictures share has the same bits in both.
    pixel += vec2(OFFSET.x, -OFFSET.y) * PITCH.xy - (SHARED_EDGES ? 0.5 : 0.0);
    colour = vec4(vec3(SIZE.z > 1.0 ? density(pixel) : height(pixel)), 1.0);
    if (NORMALS) {
        // The slope across one pixel, so that octaves finer than that do not sparkle.
        const vec2 dx = vec2(0.5, 0.0), dy = dx.yx;
        vec2 rise = vec2(height(pixel + dx) - height(pixel - dx), height(pixel + dy) - height(pixel - dy));
        colour.rgb = 0.5 + 0.5 * normalize(vec3(-rise * relief * PITCH.x / scale, 1.0));
    }
}
