// Four noises (value, Perlin, simplex and cellular, from the top) alone and under the plain, absolute, sine and ridged sums.
#include <welkin/noise.glsl>
#include <welkin/colour.glsl>

const float scale = 2.5; // [1, 12] How many of the coarsest features fit down a panel.
const int octaves = 5; // [1, 8] How many copies of the noise each sum adds up.
const float gain = 0.5; // [0.1, 0.9] How much of its weight each octave hands to the next.
const float lacunarity = 2.0; // [1.2, 4] How much finer each octave is than the last.
const float speed = 0.2; // [0, 2] How fast the noise slides by.
const int seed = 0; // [0, 9999] Picks other noise.

const vec2 PANELS = vec2(5, 4);

int row; // Which noise this pixel shows.

// Any function of p will do here: try your own.
float rowNoise(vec2 p, int pattern) {
    if (row == 0) return wkValue(p, pattern);
    if (row == 1) return wkPerlin(p, pattern);
    if (row == 2) return wkSimplex(p, pattern);
    return wkCellular(p, pattern);
}

WK_DEFINE_FBM(plain, vec2, rowNoise(p, seed))
WK_DEFINE_TURBULENCE(absolute, vec2, rowNoise(p, seed))
WK_DEFINE_MARBLE(sine, vec2, rowNoise(p, seed))
WK_DEFINE_RIDGED(ridged, vec2, rowNoise(p, seed))

float shade(int column, vec2 p) {
    WkOctaves stack = wkOctaves(octaves, gain, lacunarity);
    if (column == 0) return 0.5 + 0.5 * rowNoise(p, seed);
    if (column == 1) return 0.5 + 0.75 * plain(p, seed, stack);
    if (column == 2) return 1.4 * absolute(p, seed, stack);
    if (column == 3) return 0.5 + 0.5 * sine(p, seed, stack);
    return 1.25 * ridged(p, seed, stack) - 0.2;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 size = iResolution.xy / PANELS, panel = floor(fragCoord / size);
    vec2 inside = fragCoord - panel * size;
    row = int(PANELS.y - 1.0 - panel.y);

    // Every panel looks at the same patch, so a feature can be followed along its row.
    float grey = shade(int(panel.x), inside * (scale / size.y) + speed * iTime);
    vec2 margin = min(inside, size - inside) - 0.003 * iResolution.y;
    grey *= clamp(min(margin.x, margin.y) + 0.5, 0.0, 1.0);
    fragColor = vec4(wkDither(vec3(grey), fragCoord), 1.0);
}
