// Light in clear air: Rayleigh and aerosol scattering and ozone, with multiple scattering and a lit
// ground, after Sébastien Hillaire (2020). Unlike his, the bounced light here has a direction.
//
// Its two tables depend on `haze` alone, so wkAirScatter serves any sun and any height with no
// other table. Lengths are in kilometres. A ray's `rise` is the sine of its angle above the horizontal.
#ifndef WK_SKY_AIR_GLSL
#define WK_SKY_AIR_GLSL

#include <welkin/sky-parameters.glsl>
#include <welkin/light.glsl>

const float wk_groundRadius = 6360.0, wk_airTop = 100.0;
const float wk_sunRadius = 0.00465; // In radians.
const vec3 wk_groundAlbedo = vec3(0.06, 0.072, 0.034); // Fields and woods.

// The share of light that each ingredient takes in a kilometre, where it is thickest.
const vec3 wk_airScattering = vec3(6.68, 13.15, 30.6) * 1e-3;
const vec3 wk_dustExtinction = vec3(0.0571, 0.0651, 0.0769) / 1.2;
const vec3 wk_ozoneAbsorption = vec3(2.60, 1.67, 0.0) * 1e-3;

// Each thins e-fold over this height. The cold air above the tropopause thins faster, and it is what shines in twilight.
const float wk_airScaleHeight = 9.6, wk_upperAirScaleHeight = 6.45, wk_dustScaleHeight = 1.2;
const float wk_tropopause = 9.45;
const float wk_ozoneHeight = 25.0, wk_ozoneReach = 15.0;
const float wk_dustAlbedo = 0.8, wk_dustForward = 0.7;

// The amounts of air, dust and ozone at a height, as multiples of the constants above.
vec3 wk_airAmounts(float height) {
    float thinning = min(height, wk_tropopause) * (1.0 / wk_airScaleHeight) + max(height - wk_tropopause, 0.0) * (1.0 / wk_upperAirScaleHeight);
    return vec3(exp(-thinning), max(haze, 0.0) * exp(height * (-1.0 / wk_dustScaleHeight)),
        max(1.0 - abs(height - wk_ozoneHeight) * (1.0 / wk_ozoneReach), 0.0));
}

vec3 wk_airExtinction(vec3 amounts) {
    return mat3(wk_airScattering, wk_dustExtinction, wk_ozoneAbsorption) * amounts;
}

// The squared distance to the horizon. Geometry is written with it, and not with the distance
// from the Earth's centre, which a float holds only to half a metre.
float wk_horizon2(float height) { return height * (2.0 * wk_groundRadius + height); }

// The rise of the horizon, which is below 0.
float wk_horizonRise(float height) { return -sqrt(wk_horizon2(height)) / (wk_groundRadius + height); }

// The height of the point `along` a ray; 0 underground.
float wk_heightAlong(float height, float rise, float along) {
    float horizon2 = max(wk_horizon2(height) + along * (along + 2.0 * (wk_groundRadius + height) * rise), 0.0);
    return horizon2 / (sqrt(wk_groundRadius * wk_groundRadius + horizon2) + wk_groundRadius);
}

// Where a ray's line enters and leaves the sphere at the height `level`. If it misses, both are -1.
vec2 wk_levelCrossings(float height, float rise, float level) {
    float lift = (wk_groundRadius + height) * rise, gap = (level - height) * (2.0 * wk_groundRadius + level + height);
    float square = lift * lift + gap;
    float larger = -lift - (lift < 0.0 ? -1.0 : 1.0) * sqrt(max(square, 1e-12)), smaller = -gap / larger;
    return square < 0.0 ? vec2(-1.0) : vec2(min(larger, smaller), max(larger, smaller));
}

// How far a ray goes before it meets the ground or leaves the air.
float wk_airReach(float height, float rise) {
    return rise < wk_horizonRise(height) ? max(wk_levelCrossings(height, rise, 0.0).x, 0.0) : wk_levelCrossings(height, rise, wk_airTop).y;
}

// A table's first and last texels stand for exactly 0 and 1. These go from a texel, and to a lookup.
vec2 wk_tableShare(vec2 texel, vec2 size) { return (texel - 0.5) / (size - 1.0); }
vec2 wk_tablePlace(vec2 share, vec2 size) { return (clamp(share, 0.0, 1.0) * (size - 1.0) + 0.5) / size; }

// The optical depth from a point to space. Eric Bruneton's layout crowds texels near the horizon:
// across is the ray's length, from straight up to grazing, and up is the distance to the horizon.
const vec2 wk_depthTableSize = vec2(256, 64);
const float wk_topHorizon = sqrt(wk_airTop * (2.0 * wk_groundRadius + wk_airTop));
uniform sampler2D wk_depthTable;
#pragma welkin pass wk_depthTable = wk_drawDepthTable size(wk_depthTableSize)

vec3 wk_drawDepthTable(vec2 texel) {
    const int STEPS = 64;
    vec2 share = wk_tableShare(texel, wk_depthTableSize);
    float horizon = share.y * wk_topHorizon, height = wk_heightAlong(0.0, 0.0, horizon);
    float reach = max(mix(wk_airTop - height, horizon + wk_topHorizon, share.x), 1e-3);
    float rise = (wk_square(wk_topHorizon) - horizon * horizon - reach * reach) / (2.0 * (wk_groundRadius + height) * reach);
    vec3 amounts = vec3(0.0);
    for (int i = 0; i < STEPS; i++) {
        float part = (float(i) + 0.5) / float(STEPS);
        amounts += wk_airAmounts(wk_heightAlong(height, clamp(rise, -1.0, 1.0), reach * part * part)) * part;
    }
    return wk_airExtinction(amounts * (2.0 * reach / float(STEPS)));
}

// The share of the sun's or the moon's light that reaches a height, with the Earth's shadow.
// Range: [0, 1]. Cost: one lookup, and 120.
vec3 wkAirTransmittance(float height, float rise) {
    height = clamp(height, 0.0, wk_airTop - 0.01);
    float horizon = sqrt(wk_horizon2(height)), lowest = wk_horizonRise(height), shortest = wk_airTop - height;
    float reach = wk_levelCrossings(height, max(rise, lowest), wk_airTop).y;
    vec2 share = vec2((reach - shortest) / (horizon + wk_topHorizon - shortest), horizon / wk_topHorizon);
    vec3 depth = textureLod(wk_depthTable, wk_tablePlace(share, wk_depthTableSize), 0.0).rgb;
    return exp(-depth) * smoothstep(-wk_sunRadius, wk_sunRadius, rise - lowest);
}

// A point on a ray, with the air between it and the next.
struct Wk_AirStep {
    float height;
    float lightRise; // The light's rise there, where the Earth has curved away.
    vec3 air, dust;  // The share of light that each scatters in this step.
    vec3 kept;       // The share that gets through it.
};

// Step i of `steps`. They grow with distance, as the air thins, or shrink if it thickens.
Wk_AirStep wk_airStep(float height, vec3 direction, vec3 toLight, float reach, int i, int steps) {
    bool falling = wk_heightAlong(height, direction.y, reach) < height;
    float part = (float(i) + 0.5) / float(steps);
    float along = reach * part * (falling ? 2.0 - part : part);
    float stride = 2.0 * reach * (falling ? 1.0 - part : part) / float(steps);
    float here = wk_heightAlong(height, direction.y, along);
    float lightRise = ((wk_groundRadius + height) * toLight.y + along * dot(direction, toLight)) / (wk_groundRadius + here);
    vec3 amounts = wk_airAmounts(here) * stride, depth = wk_airExtinction(amounts), kept = exp(-depth);
    // What is scattered early in the step is dimmed by the rest of it. The series avoids 0 / 0.
    vec3 escaping = mix((1.0 - kept) / max(depth, 0.01), 1.0 - 0.5 * depth, lessThan(depth, vec3(0.01)));
    return Wk_AirStep(here, lightRise, escaping * wk_airScattering * amounts.x,
        escaping * wk_dustAlbedo * wk_dustExtinction * amounts.y, kept);
}

// The share of light that air and dust turn through the angle with this cosine, a steradian.
vec2 wk_airPhases(float cosine) {
    return vec2(3.0 / (16.0 * WK_PI) * (1.0 + cosine * cosine), wkPhase(cosine, wk_dustForward));
}

const float wk_goldenAngle = 2.39996323;

// Direction i of `count`, spread evenly over the sphere on a Fibonacci spiral from the top down.
vec3 wk_sphereDirection(int i, int count) {
    float rise = 1.0 - (2.0 * float(i) + 1.0) / float(count), turn = wk_goldenAngle * float(i);
    return vec3(sqrt(1.0 - rise * rise) * vec2(sin(turn), cos(turn)), rise).xzy;
}

// Light that has been scattered at least once, for a light of illuminance 1. Across is the signed
// root of the light's rise, and up is the root of the height. Red, green and blue are the logarithm
// of its mean radiance, which interpolates well through twilight. Alpha says how much of it travels
// vertically rather than level: it is the mean of wk_upright over that light.
const vec2 wk_bounceTableSize = vec2(64, 32);
uniform sampler2D wk_bounceTable;
#pragma welkin pass wk_bounceTable = wk_drawBounceTable size(wk_bounceTableSize)

float wk_signedRoot(float x) { return sign(x) * sqrt(abs(x)); }
float wk_signedSquare(float x) { return x * abs(x); }

// The second Legendre polynomial: 1 straight up or down, -0.5 on the level, and 0 on average.
float wk_upright(float rise) { return 1.5 * rise * rise - 0.5; }

// The radiance along a ray after one bounce, off the air or the ground. `returned` is the radiance
// that there would be if the air and the ground were bathed in a radiance of 1.
vec3 wk_firstBounce(float height, vec3 direction, vec3 toLight, out vec3 returned) {
    const int STEPS = 16;
    float reach = wk_airReach(height, direction.y);
    vec2 phases = wk_airPhases(dot(direction, toLight));
    vec3 light = vec3(0.0), through = vec3(1.0);
    returned = vec3(0.0);
    Wk_AirStep at;
    for (int i = 0; i < STEPS; i++) {
        at = wk_airStep(height, direction, toLight, reach, i, STEPS);
        light += through * wkAirTransmittance(at.height, at.lightRise) * (at.air * phases.x + at.dust * phases.y);
        returned += through * (at.air + at.dust);
        through *= at.kept;
    }
    if (direction.y >= wk_horizonRise(height)) return light;
    returned += through * wk_groundAlbedo;
    return light + through * wk_groundAlbedo * wkAirTransmittance(0.0, at.lightRise) * max(at.lightRise, 0.0) / WK_PI;
}

vec4 wk_drawBounceTable(vec2 texel) {
    const int RAYS = 160;
    vec2 share = wk_tableShare(texel, wk_bounceTableSize);
    float height = clamp(wk_airTop * share.y * share.y, 0.001, wk_airTop - 0.01), rise = wk_signedSquare(2.0 * share.x - 1.0);
    vec3 toLight = vec3(sqrt(max(1.0 - rise * rise, 0.0)), rise, 0.0), once = vec3(0.0), allReturned = vec3(0.0);
    float upright = 0.0;
    for (int ray = 0; ray < RAYS; ray++) {
        vec3 direction = wk_sphereDirection(ray, RAYS), returned;
        direction.z = abs(direction.z); // The two sides of the light are alike, so the rays can crowd into one.
        vec3 light = wk_firstBounce(height, direction, toLight, returned);
        once += light;
        allReturned += returned;
        upright += light.g * wk_upright(direction.y);
    }
    // Each bounce returns the same share of the one before, so they all add up as a geometric series.
    return vec4(log(once / (float(RAYS) - allReturned) + 1e-16), upright / (once.g + 1e-16));
}

// What a step sends along a ray, of the light that has already bounced. Dust scatters forwards, so
// it passes on more of that light's leaning to the level than air does.
vec3 wk_bouncedLight(Wk_AirStep at, float rise) {
    const float AIR_LEANING = 0.5, DUST_LEANING = 5.0 * wk_dustForward * wk_dustForward; // Each phase function's second Legendre term.
    vec2 share = vec2(0.5 + 0.5 * wk_signedRoot(at.lightRise), sqrt(at.height / wk_airTop));
    vec4 bounced = textureLod(wk_bounceTable, wk_tablePlace(share, wk_bounceTableSize), 0.0);
    float leaning = bounced.a * wk_upright(rise);
    return exp(bounced.rgb) * (at.air * (1.0 + AIR_LEANING * leaning) + at.dust * max(1.0 + DUST_LEANING * leaning, 0.0));
}

// What a stretch of air does to the light behind it: it keeps `through` of it, and adds `light`.
struct WkAir {
    vec3 light;
    vec3 through;
};

// The air along `reach` km of a ray from `height`, under a light of illuminance 1. The ray stops
// at the ground or in space. Range: light from 0, through in [0, 1]. Cost: two lookups and 400 a step.
WkAir wkAirScatter(float height, vec3 direction, vec3 toLight, float reach, int steps) {
    reach = min(reach, wk_airReach(height, direction.y));
    vec2 phases = wk_airPhases(dot(direction, toLight));
    WkAir sum = WkAir(vec3(0.0), vec3(1.0));
    for (int i = 0; i < steps; i++) {
        Wk_AirStep at = wk_airStep(height, direction, toLight, reach, i, steps);
        vec3 direct = wkAirTransmittance(at.height, at.lightRise) * (at.air * phases.x + at.dust * phases.y);
        sum.light += sum.through * (direct + wk_bouncedLight(at, direction.y));
        sum.through *= at.kept;
    }
    return sum;
}

#endif
