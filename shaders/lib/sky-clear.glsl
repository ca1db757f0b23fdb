// The cloudless sky from the camera's height, under the sun and the moon. Small tables hold it,
// and are redrawn only when a light, the haze or the camera's height changes. Lengths are in kilometres.
#ifndef WK_SKY_CLEAR_GLSL
#define WK_SKY_CLEAR_GLSL

#include <welkin/sky-air.glsl>

const float wk_noEnd = 1e6;

// The radiance of a moonless night: the upper air's own glow, and stars too faint to see.
const vec3 wk_nightGlow = vec3(1.7, 2.0, 2.3) * 1e-8;

// The air along a ray under all the lights. By day the moon is too faint to count.
WkAir wk_litAir(float height, vec3 direction, float reach, int steps) {
    WkAir air = wkAirScatter(height, direction, wkSunDirection(), reach, steps);
    air.light = air.light * wk_sunInSpace + wk_nightGlow * (1.0 - air.through);
    if (sunHeight < 0.0) air.light += wk_moonInSpace() * wkAirScatter(height, direction, wkMoonDirection(), reach, steps).light;
    return air;
}

// The tables run across by bearing, and up by `level`: 0 at the horizon, 1 overhead and -1
// underfoot. Level is the root of the angle, since the sky changes fastest near the horizon.
float wk_horizonAngle() { return asin(wk_horizonRise(wk_eyeHeight())); }

vec3 wk_tableDirection(float turns, float level) {
    float angle = wk_horizonAngle() + wk_signedSquare(level) * (0.5 * WK_PI - sign(level) * wk_horizonAngle());
    return wkDirection(360.0 * turns, degrees(angle));
}

// The inverse of wk_tableDirection.
vec2 wk_turnsAndLevel(vec3 direction) {
    float angle = asin(clamp(direction.y, -1.0, 1.0)) - wk_horizonAngle();
    float level = wk_signedRoot(angle / (0.5 * WK_PI - sign(angle) * wk_horizonAngle()));
    return vec2(atan(direction.x, direction.z + 1e-20) / WK_TAU, level);
}

// Tables hold radiance times this, which doubles for each degree that the sun sinks. Many phones keep them in half
// floats, where the night's would be 0. A power of two changes no bits elsewhere.
float wk_tableGain() { return float(1 << int(clamp(-sunHeight, 0.0, 16.0))); }
vec3 wk_fromTable(vec4 stored) { return stored.rgb * (1.0 / wk_tableGain()); }

// The sky above the horizon.
const vec2 wk_skyTableSize = vec2(192, 108);
uniform sampler2D wk_skyTable;
#pragma welkin pass wk_skyTable = wk_drawSkyTable size(wk_skyTableSize) repeat

vec3 wk_skyAt(float turns, float level) {
    const float LOWEST = 0.004; // Clears the ground.
    WkAir air = wk_litAir(wk_eyeHeight(), wk_tableDirection(turns, max(level, LOWEST)), wk_noEnd, 32);
    return air.light + air.through * wk_nightGlow;
}

vec3 wk_drawSkyTable(vec2 texel) { return wk_tableGain() * wk_skyAt(texel.x / wk_skyTableSize.x, wk_tableShare(texel, wk_skyTableSize).y); }

// The radiance of the cloudless sky, without the sun, the moon or the stars. Below the horizon it
// is that of the horizon. Range: about 0.3 by day and 2e-8 at night. Cost: one lookup, and 90.
vec3 wkClearSky(vec3 direction) {
    vec2 place = wk_turnsAndLevel(direction);
#ifdef WK_ONE_PASS
    return wk_skyAt(place.x, place.y);
#else
    return wk_fromTable(textureLod(wk_skyTable, vec2(place.x, wk_tablePlace(place, wk_skyTableSize).y), 0.0));
#endif
}

// The colour that things fade to, by direction and by the cube root of distance. That changes far
// more slowly than how much they have faded, which wk_clearAir works out for itself.
const vec3 wk_fadeTableSize = vec3(64, 48, 10);
const float wk_fadeTableReach = 400.0;
uniform sampler3D wk_fadeTable;
#pragma welkin pass wk_fadeTable = wk_drawFadeTable size(wk_fadeTableSize) repeat

vec3 wk_fadeColour(vec3 direction, float reach) {
    WkAir air = wk_litAir(max(wk_eyeHeight(), 0.05), direction, max(reach, 0.1), 12);
    return air.light / max(1.0 - air.through, 1e-7);
}

vec3 wk_drawFadeTable(vec3 texel) {
    vec2 share = wk_tableShare(texel.yz, wk_fadeTableSize.yz);
    vec3 direction = wk_tableDirection(texel.x / wk_fadeTableSize.x, 2.0 * share.x - 1.0);
    return wk_tableGain() * wk_fadeColour(direction, wk_fadeTableReach * share.y * share.y * share.y);
}

// The share of light that crosses the first `reach` km of a ray, by Gauss's three-point rule.
vec3 wk_airThrough(float rise, float reach) {
    const vec3 PLACES = vec3(0.1127017, 0.5, 0.8872983), WEIGHTS = vec3(5, 8, 5) / 18.0;
    vec3 amounts = vec3(0.0);
    for (int i = 0; i < 3; i++) amounts += WEIGHTS[i] * wk_airAmounts(wk_heightAlong(wk_eyeHeight(), rise, PLACES[i] * reach));
    return exp(-reach * wk_airExtinction(amounts));
}

// The cloudless air between the camera and something `reach` km away. Cost: one 3D lookup, and 350.
WkAir wk_clearAir(vec3 direction, float reach) {
#ifdef WK_ONE_PASS
    vec3 fade = wk_fadeColour(direction, min(reach, wk_fadeTableReach));
#else
    vec2 place = wk_turnsAndLevel(direction);
    vec2 share = vec2(0.5 + 0.5 * place.y, pow(max(reach, 1e-6) / wk_fadeTableReach, 1.0 / 3.0));
    vec3 fade = wk_fromTable(textureLod(wk_fadeTable, vec3(place.x, wk_tablePlace(share, wk_fadeTableSize.yz)), 0.0));
#endif
    vec3 through = wk_airThrough(direction.y, reach);
    return WkAir(fade * (1.0 - through), through);
}

// The logarithm of the cloudless sky's mean radiance, under a light of illuminance 1. Across is the signed root of the
// light's rise. The first row weighs the sky as level ground does. The others weigh it evenly, as a droplet does, at
// each kilometre of height.
const vec2 wk_skylightTableSize = vec2(64, 13);
uniform sampler2D wk_skylightTable;
#pragma welkin pass wk_skylightTable = wk_drawSkylightTable size(wk_skylightTableSize)

vec3 wk_drawSkylightTable(vec2 texel) {
    const int RAYS = 64;
    float rise = wk_signedSquare(2.0 * wk_tableShare(texel, wk_skylightTableSize).x - 1.0), height = max(texel.y - 1.5, 0.001);
    vec3 toLight = vec3(sqrt(max(1.0 - rise * rise, 0.0)), rise, 0.0), sum = vec3(0.0);
    for (int ray = 0; ray < RAYS; ray++) {
        vec3 direction = wk_sphereDirection(ray, 2 * RAYS);
        sum += wkAirScatter(height, direction, toLight, wk_noEnd, 12).light * (texel.y < 1.0 ? 2.0 * direction.y : 1.0);
    }
    return log(sum / float(RAYS) + 1e-16);
}

vec3 wk_skylightFrom(vec3 toLight, float row) {
    vec2 share = vec2(0.5 + 0.5 * wk_signedRoot(toLight.y), row / (wk_skylightTableSize.y - 1.0));
    return exp(textureLod(wk_skylightTable, wk_tablePlace(share, wk_skylightTableSize), 0.0).rgb);
}

vec3 wk_skylight(float row) {
    vec3 light = wk_sunInSpace * wk_skylightFrom(wkSunDirection(), row) + wk_nightGlow;
    if (sunHeight < 0.0) light += wk_moonInSpace() * wk_skylightFrom(wkMoonDirection(), row);
    return light;
}

vec3 wk_skylightOnGround() { return wk_skylight(0.0); }
vec3 wk_skylightAt(float height) { return wk_skylight(1.0 + height); }

#endif
