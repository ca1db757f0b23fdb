// The air under the clouds: their shadows in it, which make shafts, and rain. Lengths are in kilometres.
//
// On the shadow map, every ray is a straight line out from the camera's own place. So one table of
// running means, by angle and distance from there, gives the shade along any ray with no march.
#ifndef WK_SKY_SHAFTS_GLSL
#define WK_SKY_SHAFTS_GLSL

#include <welkin/sky-shade.glsl>
#include <welkin/sky-air.glsl>

// The mean light, and the mean rain, along a line. Across is its angle, and up is the root of its length.
const vec2 wk_shaftTableSize = vec2(512, 48);
const float wk_longestShaft = 80.0;
uniform sampler2D wk_shaftTable;
#pragma welkin pass wk_shaftTable = wk_drawShaftTable size(wk_shaftTableSize) repeat

// The shadow map's mean from a place on it, along a line that is measured in kilometres.
vec2 wk_meanAlong(vec2 place, vec2 line, int steps) {
    float level = floor(wk_shadowLevel(0.7 * length(line) / float(steps)));
    vec2 sum = vec2(0.0), stride = line / (float(steps) * wk_fieldWidth);
    for (int i = 0; i < steps; i++) sum += wk_shadowMapAt(place + stride * (float(i) + 0.5), level);
    return sum / float(steps);
}

vec2 wk_meansFromCamera(float turns, float reach, int steps) {
    vec2 line = vec2(sin(WK_TAU * turns), cos(WK_TAU * turns)) * reach;
    float lit = wk_meanAlong(wk_shadowPlace(vec3(0.0, wk_eyeHeight(), 0.0)), line, steps).r;
    return vec2(lit, storm > 0.0 ? wk_meanAlong(-wk_cloudDrift() / wk_fieldWidth, line, steps).g : 0.0);
}

vec2 wk_drawShaftTable(vec2 texel) {
    return wk_meansFromCamera(texel.x / wk_shaftTableSize.x, wk_longestShaft * wk_square(wk_tableShare(texel, wk_shaftTableSize).y), 24);
}

float wk_turnsOf(vec2 line) { return atan(line.x, line.y + 1e-20) / WK_TAU; }

vec2 wk_shaftMeans(float turns, float reach) {
#ifdef WK_ONE_PASS
    return wk_meansFromCamera(turns, min(reach, wk_longestShaft), 12);
#else
    float row = wk_tablePlace(vec2(sqrt(reach / wk_longestShaft)), wk_shaftTableSize).y;
    return textureLod(wk_shaftTable, vec2(turns, row), 0.0).rg;
#endif
}

// The share of the air along a ray that the key light reaches. The ray is cut into a few stretches,
// so that near, low air can count most. Range: [0, 1]. Cost: four lookups, and 300.
float wk_litShare(vec3 direction, float reach) {
    const int STRETCHES = 4;
    const float FARTHEST = 45.0, FADING = 20.0, THINNING = 2.5; // Air counts e times less after FADING km, or THINNING km up.
    vec2 line = direction.xz - direction.y * wk_shadowSlant();
    float turns = wk_turnsOf(line), stride = min(reach, FARTHEST) / float(STRETCHES), litSoFar = 0.0;
    float lessening = exp(-stride * max(1.0 / FADING + direction.y / THINNING, -0.2)), weight = 1.0;
    vec2 sum = vec2(0.0);
    for (float i = 1.0; i <= float(STRETCHES); i++, weight *= lessening) {
        float lit = i * wk_shaftMeans(turns, i * stride * length(line)).r - litSoFar;
        litSoFar += lit;
        sum += weight * vec2(mix(lit, 1.0, wk_aboveShadows(wk_eyeHeight() + direction.y * stride * (i - 0.5))), 1.0);
    }
    return clamp(sum.x / sum.y, 0.0, 1.0);
}

// The share of light that gets through the rain, which falls below the clouds' bases.
// Range: [0, 1]. Cost: two lookups, and 120.
float wk_rainThrough(vec3 direction, float reach) {
    const float FARTHEST = 25.0, EXTINCTION = 0.9;
    float headroom = wk_cloudFloor() + 0.5 * wk_cloudSag() - wk_eyeHeight();
    float crossing = headroom * wk_inverse(direction.y), end = min(reach, FARTHEST);
    vec2 wet = clamp(direction.y >= 0.0 ? vec2(0.0, crossing) : vec2(crossing, end), 0.0, end);
    float turns = wk_turnsOf(direction.xz), level = length(direction.xz);
    float rain = wet.y * wk_shaftMeans(turns, wet.y * level).g - wet.x * wk_shaftMeans(turns, wet.x * level).g;
    return exp(-EXTINCTION * wk_storm() * max(rain, 0.0));
}

// The share of the air's light that comes straight from the key light. The rest is from the sky, and
// casts no shafts. In twilight that is all of it.
float wk_keyShare() { return 0.9 * max(wkRamp(-2.0, 0.5, sunHeight), wkRamp(-8.0, -12.0, sunHeight) * wkRamp(-2.0, 0.5, moonHeight)); }

// What the clouds do to the air along a ray.
struct Wk_AirShade {
    float lit; // The share of its light that is left.
    float dry; // The share of light that gets through the rain.
};

Wk_AirShade wk_airShade(vec3 direction, float reach) {
    Wk_AirShade shade = Wk_AirShade(1.0, 1.0);
    float skylit = mix(1.0 - wk_sheet(), 1.0, wk_aboveShadows(wk_eyeHeight()));
    if (cover > 0.0) shade.lit = mix(skylit, wk_litShare(direction, reach), wk_keyShare());
    if (cover > 0.0 && storm > 0.0) shade.dry = wk_rainThrough(direction, reach);
    return shade;
}

// The light of some clear air once it is shaded, added to what is `left` of the light behind it.
// Shaded air tends to `gloom`.
vec3 wk_throughShadedAir(vec3 left, WkAir clear, Wk_AirShade shade, vec3 gloom) {
    const float RAIN_DARKNESS = 0.6;
    return mix(RAIN_DARKNESS * gloom, left + mix(gloom * (1.0 - clear.through), clear.light, shade.lit), shade.dry);
}

#endif
