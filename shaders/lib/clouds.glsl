// Clouds that need no march: flat ones, and a dome of them.
#ifndef WK_CLOUDS_GLSL
#define WK_CLOUDS_GLSL

#include <welkin/sums.glsl>
#include <welkin/value.glsl>

// Octaves that slide over one another as time passes.
WkOctaves wk_churning(int count, float gain, float time) {
    WkOctaves octaves = wkOctaves(count, gain, 2.0);
    octaves.shift.xy += time * vec2(0.9, 0.6);
    return octaves;
}

// How thick flat cloud is: a plain sum places the banks, and turbulence frays them. Banks are
// about a unit wide. Range: [-1, 1]; half the sky is above 0. Cost: 1,300.
float wkCloudShape(vec2 p, int seed, float time) {
    vec2 bent = p + 0.12 * wkSimplex(0.7 * p, seed + 1);
    float banks = wkFbm(bent, seed, wk_churning(7, 0.56, time));
    float fraying = wkTurbulence(2.3 * bent, seed + 2, wk_churning(6, 0.66, time));
    return clamp(banks * (0.6 + 1.8 * fraying) + 0.55 * (fraying - 0.34), -1.0, 1.0);
}

// How brightly flat cloud is lit. Giving the light finer and faster sums of its own, as drift did,
// makes the cloud seem to have depth. Range: [0, 1], mean about 0.5. Cost: 1,000.
float wkCloudLight(vec2 p, int seed, float time) {
    float patches = wkFbm(1.9 * p, seed + 3, wk_churning(5, 0.55, 1.6 * time));
    float billows = wkTurbulence(3.1 * p, seed + 4, wk_churning(6, 0.58, 2.2 * time));
    return clamp(0.12 + 0.6 * patches + 1.1 * billows, 0.0, 1.0);
}

WK_DEFINE_FBM(wk_domeSum, vec3, wkValue(p, seed))

// Cloud on a dome, for a backdrop: a sum of 3D value noise, with time as the third axis, that
// crowds towards the horizon. Range: [0, 1], mean 0.5. Cost: 130 an octave.
float wkSkyDome(vec3 direction, int seed, int octaves, float time) {
    vec2 overhead = 2.5 * direction.xz / (abs(direction.y) + 0.35);
    return 0.5 + 0.5 * wk_domeSum(vec3(overhead.x + time, overhead.y, 0.7 * time), seed, wkOctaves(octaves, 0.55, 2.0));
}

#endif
