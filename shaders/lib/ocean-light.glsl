// The light that leaves a patch of the open sea: the sky and the sun mirrored in its slopes, the light
// from inside the water, and foam. Directions have the wind along x, and the units are those of sky.glsl.
//
// Slopes too small to see are a normal distribution about the patch's mean, as in Bruneton, Neyret and
// Holzschuch's ocean, so the sea looks the same as waves shrink from shapes into roughness.
#ifndef WK_OCEAN_LIGHT_GLSL
#define WK_OCEAN_LIGHT_GLSL

#include <welkin/ocean-whitecaps.glsl>
#include <welkin/sky.glsl>

vec3 wk_inWindFrame(vec3 world) { return vec3(wk_toWindFrame() * world.xz, world.y).xzy; }
vec3 wk_inWorldFrame(vec3 direction) { return vec3(direction.xz * wk_toWindFrame(), direction.y).xzy; }

// The share of unpolarised light that water mirrors, by Fresnel's equations. Range: [0.02, 1]. Cost: 30.
float wk_waterFresnel(float cosine) {
    const float INDEX = 1.34;
    float outside = clamp(cosine, 0.0, 1.0), inside = sqrt(INDEX * INDEX - 1.0 + outside * outside);
    vec2 ratios = vec2(outside - inside, INDEX * INDEX * outside - inside) / vec2(outside + inside, INDEX * INDEX * outside + inside);
    return 0.5 * dot(ratios, ratios);
}

// The mean of max(x, 0), for a normal x, to within 6% where the mean is positive. With x as the cosine at
// which a facet is seen, it is the area that a rough patch shows.
float wk_shownArea(float mean, float deviation) { return 0.5 * (mean + sqrt(mean * mean + (2.0 / WK_PI) * deviation * deviation)); }

// The chance that a ray which leaves the sea at this rise clears the other waves, by Smith's theory.
// `level` is the height that it leaves from, in standard deviations: crests catch the last of the sun.
float wk_clearsWaves(float rise, float level) {
    const float LOGISTIC = 1.7;   // Makes the logistic curve fit the normal distribution's.
    const float TALL_WAVES = 0.3; // The share of the slopes' variance that lies along the ray, in waves that cast shadows.
    rise = max(rise, 0.003);
    float hidden = wk_shownArea(rise, sqrt(TALL_WAVES * wkSlopeVariance(wind))) / rise - 1.0;
    return pow(1.0 + exp(-LOGISTIC * level), -hidden);
}

// The sky in a patch. Facets that face the eye show more area, so at a low angle the sea mirrors the sky
// well above the horizon, and is darker than it. Two facets stand for all that are seen, and `facet`, -1 or
// 1, picks one. `facing` is the cosine at which the patch is seen, and `deviation` how much that varies among
// its facets. Returns the radiance, and the share that is mirrored. Cost: one lookup, and 170.
vec4 wk_mirroredSky(Wk_Slopes slopes, vec3 toEye, float facing, float deviation, float facet) {
    // The mean and the spread of the slopes that are seen, in deviations of them all.
    float ratio = facing / deviation, lean = 2.0 / (ratio + sqrt(ratio * ratio + 8.0 / WK_PI)), spread = 0.9 - 0.25 * lean;
    vec2 slope = slopes.mean - toEye.xz * ((lean + facet * spread) * deviation / max(dot(toEye.xz, toEye.xz), 1e-4));
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y)), bounce = reflect(-toEye, normal);

    // A ray that leaves low meets the next wave, and is mirrored again, higher and more weakly.
    const float AGAIN = 0.4, HIGHER = 0.2;
    float clear = smoothstep(-0.04, 0.02 + 0.3 * sqrt(wkSlopeVariance(wind)), bounce.y);
    bounce.y = abs(bounce.y) + HIGHER * (1.0 - clear);
    vec3 sky = wkSkyReflection(wk_inWorldFrame(bounce), sqrt(slopes.variance.x + slopes.variance.y));
    return wk_waterFresnel(dot(normal, toEye)) * vec4(mix(AGAIN, 1.0, clear) * sky, 1.0);
}

// The glitter of a light of illuminance 1: the chance that a facet has just the slope to mirror it.
// `shown` is the area that the patch shows to the eye. Range: 0 upwards, as a radiance. Cost: 110.
float wk_glitter(Wk_Slopes slopes, vec3 toEye, vec3 toLight, float shown) {
    const float DISC = 2e-5; // The variance of slope that the width of the sun amounts to.
    vec3 normal = normalize(toEye + toLight + vec3(0.0, 1e-6, 0.0));
    float up = max(normal.y, 0.05);
    vec2 variance = slopes.variance + DISC, gap = normal.xz / up + slopes.mean;
    float chance = exp(-0.5 * dot(gap, gap / variance)) * inversesqrt(variance.x * variance.y) / WK_TAU;
    return wk_waterFresnel(dot(normal, toEye)) * chance / (4.0 * wk_square(up * up) * shown);
}

// The sun by day and the moon by night.
struct Wk_Lamp {
    vec3 direction, illuminance;
};

// The radiance that comes up through the surface. Deep water sends back a little of the light that falls on
// it. A crest is thin enough for light to cross, and bubbles scatter light back from near the top. Both of
// those paths are short, and so greener. Cost: 70.
vec3 wk_waterLight(Wk_Lamp lamp, vec3 normal, vec3 toEye, float crest, float bubbles) {
    const float DEEP = 0.012, BUBBLES = 0.03, CREST = 0.042; // Radiances, for each unit of illuminance.
    const vec3 UP = vec3(0, 1, 0), SHALLOW = vec3(0.16, 0.76, 0.8);
    vec3 skylight = wkSkyAmbient(UP);
    vec3 above = skylight + lamp.illuminance * wkDiffuse(normalize(normal + UP), lamp.direction);
    // Only through a face that leans towards the eye does a ray run level enough to cross the crest.
    float leaning = wkRamp(-0.06, 0.34, dot(normal.xz, toEye.xz));
    vec3 behind = 0.2 * skylight + 2.0 * lamp.illuminance * wkPhase(-dot(toEye, lamp.direction), 0.5);
    return above * (DEEP * waterColour + BUBBLES * bubbles * SHALLOW) + CREST * crest * leaning * SHALLOW * behind;
}

// Lays foam over the water's light. Foam is matt, and light spreads inside it, so even its shaded side
// has some sun. It is heaped where its lace is thick, and a heap shades what lies behind it. Cost: 6 lookups, and 150.
vec3 wk_underFoam(vec3 light, Wk_Water water, vec3 normal, float density, float width, Wk_Lamp lamp) {
    const vec3 ALBEDO = vec3(0.84, 0.88, 0.9); // Water absorbs a little red.
    const vec3 HEAPS = vec3(0.7, 0.45, 0.2);   // How much each size of lace shades.
    const float SHADOW_LENGTH = 0.06, SPREAD = 0.06; // In metres; and the share of the sun that every side has.
    vec3 laces = vec3(1.0), sunward = laces;
    if (width < wk_widestLace && density > wk_thinnestLace) {
        laces = wk_laces(water.rests[2], width);
        sunward = wk_laces(water.rests[2] + SHADOW_LENGTH * lamp.direction.xz, width);
    }
    float hollow = dot(HEAPS, sunward - laces);
    float sunlit = 0.85 * wkDiffuse(normal, lamp.direction) * clamp(1.0 - hollow, 0.2, 1.3) + SPREAD;
    vec3 foam = ALBEDO / WK_PI * (wkSkyAmbient(vec3(0.0, 1.0, 0.0)) + sunlit * lamp.illuminance);
    return mix(light, foam, wk_foamOpacity(laces, density, width));
}

// What changes little over a few metres, and so can be shared by rays that land close together.
struct Wk_Weather {
    float gust, foam, crest;
    Wk_Lamp lamp;
};

// The share of the key light that the clouds let through to the water. A low light crosses far more cloud than the
// shadow map follows. So water near the camera's own line to such a light is lit just as the camera sees its disc.
float wk_shadowOnWater(vec3 point) {
    const float NEAR = 300.0, FAR = 900.0; // In metres from that line.
    vec3 toLight = wk_keyDirection();
    float aside = length(cross(point - vec3(0.0, cameraHeight, 0.0), toLight));
    return mix(wkCloudShadow(point), wk_keySeen().a, wkRamp(0.3, 0.15, toLight.y) * wkRamp(FAR, NEAR, max(aside, cameraHeight)));
}

// `point` is the water's place in the world. Cost: up to 17 lookups, and 500.
Wk_Weather wk_weatherAt(Wk_Water water, vec3 point, float width) {
    vec3 illuminance = sunHeight > wk_duskHeight ? wkSunIlluminance(vec3(0.0)) : wkMoonIlluminance(vec3(0.0));
    float level = 4.0 * water.height / (wkSignificantHeight(wk_seaState()) + 0.01);
    Wk_Lamp lamp = Wk_Lamp(wk_inWindFrame(wk_keyDirection()), illuminance * wk_shadowOnWater(point) * wk_clearsWaves(wk_keyDirection().y, level));
    // A crest is thinnest where the water is both high and squeezed.
    float crest = smoothstep(-0.5, 2.5, level) * clamp(0.4 + 2.5 * water.squeeze, 0.0, 1.5);
    return Wk_Weather(wk_gust(water.rests[0], width), wk_foamDensity(water, width), crest, lamp);
}

// The radiance of a patch of sea `width` metres wide. `facet` is as for wk_mirroredSky. Cost: up to 17 lookups, and 1,000.
vec3 wk_seaLight(Wk_Water water, Wk_Weather weather, vec3 toEye, float width, float facet) {
    Wk_Slopes slopes = wk_slopesAt(water, width, weather.gust);
    // A patch that the ray has met cannot face away from it.
    float facing = toEye.y - dot(slopes.mean, toEye.xz);
    slopes.mean += min(facing, 0.0) * toEye.xz;
    facing = max(facing, 0.0);
    float deviation = sqrt(dot(slopes.variance, toEye.xz * toEye.xz) + 1e-6);
    vec3 normal = normalize(vec3(-slopes.mean.x, 1.0, -slopes.mean.y));

    Wk_Lamp lamp = weather.lamp;
    vec4 sky = wk_mirroredSky(slopes, toEye, facing, deviation, facet);
    vec3 light = sky.rgb + (1.0 - sky.a) * wk_waterLight(lamp, normal, toEye, weather.crest, weather.foam)
        + lamp.illuminance * wk_glitter(slopes, toEye, lamp.direction, wk_shownArea(facing, deviation));
    return weather.foam > 0.0 ? wk_underFoam(light, water, normal, weather.foam, width, lamp) : light;
}

#endif
