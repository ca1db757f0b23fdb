// What shines from beyond the air: the sun, the moon and the stars. The sun and the moon keep their
// energy at any pixel size, and on a screen they also get the glare that a lens would give them.
#ifndef WK_SKY_SPACE_GLSL
#define WK_SKY_SPACE_GLSL

#include <welkin/sky-display.glsl>
#include <welkin/sky-view.glsl>
#include <welkin/disc.glsl>
#include <welkin/ray.glsl>

float wk_moonRadius() { return 0.0045 * max(moonSize, 0.1); } // In radians.

// The radiance of a disc whose illuminance is 1.
float wk_disc(WkView view, vec3 centre, float radius) {
    return (wkClamped ? wkSunDisc(view.direction, centre, radius, view.pixel) : wkSunDisc(view, centre, radius)) / WK_PI;
}

float wk_keyRadius() { return sunHeight > wk_duskHeight ? wk_sunRadius : wk_moonRadius(); }

// What the camera sees of the key light, along sixteen rays across its disc. Red, green and blue are the share
// that gets through everything. Alpha is the share that the clouds let through as a shadow counts it.
const float wk_keyRaysSide = 4.0;
uniform sampler2D wk_keyRays;
#pragma welkin pass wk_keyRays = wk_drawKeyRays size(vec2(wk_keyRaysSide)) mipmap

vec4 wk_drawKeyRays(vec2 texel) {
    float ray = floor(texel.y) * wk_keyRaysSide + texel.x, turn = wk_goldenAngle * ray;
    vec2 offset = wk_keyRadius() * sqrt(ray) / wk_keyRaysSide * vec2(cos(turn), sin(turn));
    vec3 toLight = wk_keyDirection(), across = normalize(vec3(toLight.z + 1e-9, 0.0, -toLight.x));
    vec3 direction = normalize(toLight + offset.x * across + offset.y * cross(toLight, across));
    float horizon = wk_horizonRise(wk_eyeHeight()), risen = step(horizon, direction.y);
    direction.y = max(direction.y, horizon + 1e-5);
    vec3 through = wk_viewSky(wkView(direction, 0.3 * wk_sunRadius)).through;
    return vec4(risen * through, pow(through.r / max(wkAirTransmittance(wk_eyeHeight(), direction.y).r, 1e-20) + 1e-20, wk_turnedAside));
}

vec4 wk_keySeen() { return textureLod(wk_keyRays, vec2(0.5), log2(wk_keyRaysSide)); }

// The radiance of the glare round a light whose illuminance is 1. It holds about `share` of the light.
// It is no narrower than the disc's `radius`, or it would be a spot on the dark side of an enlarged moon.
float wk_glare(vec3 direction, vec3 centre, float radius, float share) {
    const float WIDTH = 0.012;
    float width = max(WIDTH, radius), near = wkAttenuation(distance(direction, centre), width);
    float risen = smoothstep(-wk_sunRadius, WIDTH, centre.y - wk_horizonRise(wk_eyeHeight()));
    return risen * share * near * sqrt(near) / (WK_TAU * width * width);
}

// The sun's disc has its true size, unless it must be wider for a half float to hold its radiance.
vec3 wk_sun(WkView view) {
    const float HEADROOM = 0.9; // For the sky's own light, and the disc's upper rim.
    float reddest = exp2(exposure) * wk_sunInSpace.r * wkAirTransmittance(wk_eyeHeight(), wkSunDirection().y).r;
    float radius = wkHalf ? max(sqrt(reddest / (WK_PI * HEADROOM * wk_largestHalf)), wk_sunRadius) : wk_sunRadius;
    return wk_sunInSpace * wk_disc(view, wkSunDirection(), radius);
}

// How bright a point of the moon's disc is, with a mean of about 1 over the lit part. The moon is
// dust, so it is as bright at its rim as in the middle. Its lit side faces the sun.
float wk_moonFace(WkView view) {
    const float EARTHSHINE = 0.002;
    vec3 toMoon = wkMoonDirection(), right = wkDirection(moonBearing + 90.0, 0.0), up = cross(toMoon, right);
    vec2 p = vec2(dot(view.direction, right), dot(view.direction, up)) / wk_moonRadius();
    vec2 sunward = normalize(vec2(dot(wkSunDirection(), right), dot(wkSunDirection(), up)) + 1e-6);
    vec3 normal = vec3(p, sqrt(max(1.0 - dot(p, p), 0.0)));
    float terminator = (1.0 - 2.0 * moonPhase) * sqrt(max(1.0 - wk_square(p.x * sunward.y - p.y * sunward.x), 0.0));
    float soft = 0.06 + 0.5 * view.pixel / wk_moonRadius();
    float lit = mix(smoothstep(-soft, soft, dot(p, sunward) - terminator), 1.0, wkRamp(0.97, 1.0, moonPhase));
    float seas = smoothstep(-0.05, 0.25, wkFbm(1.3 * normal, 4, wkOctaves(4)));
    return mix(EARTHSHINE, 1.0, lit) * (1.15 - 0.5 * seas);
}

vec3 wk_moon(WkView view) {
    const float SCREEN_LEVEL = 1.8; // A screen shows it no brighter than this, so that its face is not burnt out.
    vec3 light = wk_moonInSpace() * wk_disc(view, wkMoonDirection(), wk_moonRadius());
    if (light.g <= 0.0) return light;
    float resolved = wkRamp(wk_moonRadius(), 0.5 * wk_moonRadius(), view.pixel), share = max(moonPhase, 0.02);
    light *= mix(1.0, wk_moonFace(view) / share, resolved);
    float level = wkSkyExposure() * wk_moonInSpace().g / (WK_PI * wk_square(max(wk_moonRadius(), view.pixel)) * share);
    return wkClamped ? light / (1.0 + level / SCREEN_LEVEL) : light;
}

// The sun and the moon, where `through` of the light from space gets along the pixel's own ray. A disc that coarse
// pixels have spread is hidden only by what hides the true disc, or its light would depend on the picture's size.
vec3 wk_discs(WkView view, vec3 through) {
#ifdef WK_ONE_PASS
    vec3 key = through;
#else
    vec3 key = mix(through, wk_keySeen().rgb, wkClamped ? 0.0 : wkDiscSpread(view, wk_keyRadius()));
#endif
    return sunHeight > wk_duskHeight ? key * wk_sun(view) + through * wk_moon(view) : through * wk_sun(view) + key * wk_moon(view);
}

// The Milky Way's radiance, as a multiple of the night's own glow: a mottled band, split by dust.
// Range: 0 to about 4.
float wk_milkyWay(vec3 direction) {
    const vec3 POLE = vec3(0.78, 0.42, -0.464);
    const float BRIGHTNESS = 3.0, WIDTH = 0.15, DUST_WIDTH = 0.07;
    float across = dot(direction, POLE), mottle = 0.0;
    for (float tiles = 0.9; tiles < 4.0; tiles *= 3.3) mottle += (0.5 - textureLod(wk_billows, tiles * direction, 0.0).r) / sqrt(tiles);
    float dust = wkAttenuation(across + 0.06 * mottle, DUST_WIDTH) * wkRamp(0.3, -0.2, mottle);
    return BRIGHTNESS * exp(-wk_square(across / WIDTH)) * max(1.0 + 1.2 * mottle, 0.0) * (1.0 - 0.85 * dust);
}

// At most one star to each cell of a cube, and more where `crowding` is above 1. There are three times
// as many for each magnitude fainter, as in the real sky, but they are not the real constellations.
vec3 wk_stars(WkView view, float crowding) {
    const float CELLS = 48.0, FAINT = 2.6e-13; // Across half a face; the illuminance of a star of magnitude 7.5.
    const vec3 COOL = vec3(1.3, 0.95, 0.65), HOT = vec3(0.8, 1.0, 1.35);
    vec3 onCube = wkCubeMap(view.direction);
    vec2 cell = floor(onCube.xy * CELLS);
    vec4 random = wkRandom(ivec3(cell, onCube.z), seed);
    vec3 star = normalize(vec3((cell + 0.15 + 0.7 * random.xy) / CELLS, 1.0));
    float cellArea = star.z * star.z * star.z, rank = (random.z + 1e-4) / (crowding * cellArea);
    float illuminance = FAINT * max(pow(rank, -0.84) - 1.0, 0.0), width = 0.55 * view.pixel;
    float spread = exp(-0.5 * wk_square(distance(normalize(vec3(onCube.xy, 1.0)), star) / width)) / (WK_TAU * width * width);
    float fits = wkRamp(0.4, 0.15, view.pixel * CELLS); // A coarse pixel would spread a star past its cell.
    return mix(COOL, HOT, random.w) * illuminance * spread * fits;
}

// The rest of the radiance above the air. Cost: 80 by day; at night, two 3D lookups and 500.
vec3 wk_space(WkView view) {
    const float SUN_GLARE = 0.012, MOON_GLARE = 0.0005;
    const float STARS_ON_SCREEN = 0.4; // A screen's pixels are far wider than stars, and would make them loud.
    vec3 light = vec3(0.0);
    if (sunHeight < 0.0) {
        float galaxy = wk_milkyWay(view.direction);
        light += wk_nightGlow * galaxy;
        if (distance(view.direction, wkMoonDirection()) > wk_moonRadius())
            light += wk_stars(view, 1.0 + 0.5 * galaxy) * (wkClamped ? STARS_ON_SCREEN : 1.0);
    }
    if (wkClamped) {
        light += wk_sunInSpace * wk_glare(view.direction, wkSunDirection(), wk_sunRadius, SUN_GLARE);
        light += wk_moonInSpace() * wk_glare(view.direction, wkMoonDirection(), wk_moonRadius(), MOON_GLARE);
    }
    return light;
}

#endif
