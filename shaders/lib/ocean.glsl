// The open sea under the sky of sky.glsl, from a calm to a storm. This one file brings both, with their
// parameters (ocean-parameters.glsl and sky-parameters.glsl list them). The units are the sky's.
//
//     fragColor = wkSkyDisplay(wkOcean(view), fragCoord);
//
// The files, in the order to read them: ocean-spectrum (which waves there are), fft and ocean-tile (adding
// them up), ocean-foam (where they break), ocean-cascades (the textures), ocean-surface and ocean-whitecaps
// (the water at a place), ocean-trace (where a ray meets it) and ocean-light (how it shines).
#ifndef WK_OCEAN_GLSL
#define WK_OCEAN_GLSL

#include <welkin/ocean-light.glsl>
#include <welkin/ocean-trace.glsl>

// The height of the sea above its mean level, at `p` metres east and north of the camera.
// Range: about ± the significant height. Cost: up to 6 lookups, and 170.
float wkOceanHeight(vec2 p) { return wk_waterAt(wk_toWindFrame() * p, 1.0).height; }

// The sea has more contrast than a screen can show, so for one, its shadows are lifted as a photographer
// would, and each ray's glitter is limited, or one glint would whiten a whole pixel. In real
// units only the rare glint that a half float cannot hold is limited.
vec3 wk_softened(vec3 radiance) {
    const float LIFT = 1.1, SHADOW = 0.07, BRIGHTEST = 16.0, MOST_IN_A_HALF = 6e4;
    if (!wkClamped) return min(radiance, MOST_IN_A_HALF / exp2(exposure));
    float exposed = wkLuminance(radiance) * wkSkyExposure();
    return radiance * (1.0 + LIFT * SHADOW / (SHADOW + exposed)) / (1.0 + exposed / BRIGHTEST);
}

// What the camera sees of water that is `reach` metres away, through the air and any clouds below it.
vec3 wk_seaFromAfar(vec3 radiance, WkView view, float reach) {
    const float CLEAR = 30.0; // So few metres of air change nothing.
    if (reach > CLEAR) radiance = wkAerialPerspective(radiance, view.direction, reach - CLEAR * CLEAR / reach);
    if (cover <= 0.0 || cameraHeight < 0.5 * cloudBase) return radiance;
    Wk_Clouds clouds = wk_marchClouds(view.direction, view.pixel, min(wk_layerSpan(view.direction.y), 0.001 * reach));
    if (clouds.opacity <= 0.0) return radiance;
    vec3 cloud = wk_cloudRadiance(clouds, view.direction);
    return mix(radiance, wkAerialPerspective(cloud, view.direction, 1000.0 * clouds.reach), clouds.opacity);
}

// A ray's patch of water is long and thin. This is the width of a square that stands for it, in a pixel
// `pixel` metres wide that meets the water at an angle with this sine. It is short of the patch's length,
// which would blur the waves sideways.
float wk_patchWidth(float pixel, float sine) { return pixel * max(0.6, 0.4 * pow(max(sine, 0.002), -0.62)); }

// Four rays to a pixel, and up to twelve near the horizon, where one pixel holds many crests.
int wk_raysFor(vec3 direction) { return 4 + 2 * int(4.0 * wkRamp(-0.055, -0.015, direction.y) + 0.5); }

// The part of a pixel that is sea.
struct Wk_SeaPixel {
    float share;
    vec3 radiance; // As it leaves the water.
    float reach;   // In metres.
};

// Sends the rays one above another, since waves are far more crowded up the picture than across it.
// The lowest goes first. Each of the others goes at least as far, so it starts where the last ended.
Wk_SeaPixel wk_seaInPixel(WkView view) {
    const float GOLDEN = 0.618034;  // Spreads the rays across the pixel too.
    const float SAME_WEATHER = 1.5; // In metres.
    int rays = wk_raysFor(view.direction);
    vec3 ahead = wk_inWindFrame(view.direction), across = normalize(vec3(ahead.z + 1e-9, 0.0, -ahead.x)), up = cross(ahead, across);
    Wk_Sounding hit = Wk_Sounding(0.0, wk_eyeLevel(), Wk_Water(0.0, 0.0, vec2[](vec2(0.0), vec2(0.0), vec2(0.0))));
    Wk_Weather weather = Wk_Weather(1.0, 0.0, 0.0, Wk_Lamp(up, vec3(0.0)));
    Wk_SeaPixel sum = Wk_SeaPixel(0.0, vec3(0.0), 0.0);
    float closing = max(-ahead.y, 0.02), weatherEnd = -1.0;
    for (int ray = 0; ray < rays; ray++) {
        vec2 offset = vec2(fract(0.07 + GOLDEN * float(ray)), (float(ray) + 0.5) / float(rays)) - 0.5;
        vec3 direction = normalize(ahead + view.pixel * (offset.x * across + offset.y * up));
        hit.gap += hit.reach * view.pixel * up.y / float(rays);
        if (!wk_meetSea(direction, view.pixel, hit, closing)) break;
        float pixel = hit.reach * view.pixel;
        if (hit.reach > weatherEnd) {
            weather = wk_weatherAt(hit.water, hit.reach * view.direction * vec3(1, 0, 1), wk_patchWidth(pixel, -direction.y));
            weatherEnd = hit.reach + SAME_WEATHER;
        }
        vec3 radiance = wk_seaLight(hit.water, weather, -direction, wk_patchWidth(pixel, closing), ray % 2 == 0 ? -1.0 : 1.0);
        sum = Wk_SeaPixel(sum.share + 1.0, sum.radiance + wk_softened(radiance), sum.reach + hit.reach);
    }
    return Wk_SeaPixel(sum.share / float(rays), sum.radiance / max(sum.share, 1.0), sum.reach / max(sum.share, 1.0));
}

// The radiance that a pixel sees: the sea, the sky, or some of each. Range: as wkSky. Cost: about 100 lookups.
vec3 wkOcean(WkView view) {
    Wk_SeaPixel sea = wk_seaInPixel(view);
    vec3 light = vec3(0.0);
    if (sea.share > 0.0) light = sea.share * (wk_seaFromAfar(sea.radiance, view, sea.reach) + wk_discs(view, vec3(0.0)));
    if (sea.share < 1.0) {
        // Between the crests on the horizon, the sky must not show its own ground.
        view.direction.y = max(view.direction.y, wk_horizonRise(wk_eyeHeight()) + 1e-4);
        light += (1.0 - sea.share) * wkSky(view);
    }
    return light;
}

#endif
