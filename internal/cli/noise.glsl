// A height map or a normal map. The command defines NOISE, SUM, SIGNED and NORMALS, and sets the constants.
#include <welkin/noise.glsl>

const int octaves = 1, seed = 0;
const float scale = 1.0, gain = 0.5, lacunarity = 2.0, relief = 1.0;
const bool tile = false;

SUM(sum, vec2, NOISE(p, seed, period))

// Features are `scale` to the picture's width, and round whatever its shape. Range: [0, 1].
float height(vec2 pixel) {
    float unit = scale / iResolution.x;
    float h = sum(pixel * unit, seed, tile ? iResolution.xy * unit : vec2(0.0), wkOctaves(octaves, gain, lacunarity));
    return SIGNED ? 0.5 + 0.5 * h : h;
}

void mainImage(out vec4 colour, vec2 pixel) {
    colour = vec4(vec3(height(pixel)), 1.0);
    if (NORMALS) {
        // The slope across one pixel, so that octaves finer than that do not sparkle.
        const vec2 dx = vec2(0.5, 0.0), dy = dx.yx;
        vec2 rise = vec2(height(pixel + dx) - height(pixel - dx), height(pixel + dy) - height(pixel - dy));
        colour.rgb = 0.5 + 0.5 * normalize(vec3(-rise * relief * iResolution.x / scale, 1.0));
    }
}
