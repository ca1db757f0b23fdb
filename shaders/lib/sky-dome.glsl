// A small picture of the cloudy sky, redrawn each frame, for lighting other things.
#ifndef WK_SKY_DOME_GLSL
#define WK_SKY_DOME_GLSL

#include <welkin/sky-view.glsl>

// The dome's side in texels. A scene that mirrors the sky sharply may define a larger one.
#ifndef WK_DOME_SIZE
#define WK_DOME_SIZE 192
#endif

// The upper half of the sky, projected from straight below (stereographically). That has no seam
// and no pole, and gives the horizon the finest texels. The corners repeat the horizon.
const float wk_domeRadius = 0.49;
const float wk_domeTexel = 1.0 / (wk_domeRadius * float(WK_DOME_SIZE)); // In radians, at the horizon.
uniform sampler2D wk_dome;
#pragma welkin pass wk_dome = wk_drawDome size(WK_DOME_SIZE, WK_DOME_SIZE) mipmap

vec3 wk_drawDome(vec2 texel) {
    vec2 p = (texel / float(WK_DOME_SIZE) - 0.5) / wk_domeRadius;
    p *= min(0.997 / max(length(p), 1e-6), 1.0);
    float spread = 1.0 + dot(p, p);
    return wk_tableGain() * wk_viewSky(wkView(vec3(2.0 * p.x, 2.0 - spread, 2.0 * p.y) / spread, spread * wk_domeTexel)).light;
}

// The cloudy sky without the sun's disc, blurred over `blur` radians, for a rough mirror. Below the
// horizon it is the horizon. Range: as wkCloudySky. Cost: one lookup between two levels, and 40.
vec3 wkSkyReflection(vec3 direction, float blur) {
    float rise = max(direction.y, 0.0);
    vec2 p = direction.xz / (max(length(vec3(direction.xz, rise)), 1e-9) + rise);
    return wk_fromTable(textureLod(wk_dome, 0.5 + wk_domeRadius * p, log2(max(blur / ((1.0 + rise) * wk_domeTexel), 1.0))));
}

// The sky's illuminance for each normal, by bearing and by angle from straight down.
const vec2 wk_ambientTableSize = vec2(24, 13);
uniform sampler2D wk_ambientTable;
#pragma welkin pass wk_ambientTable = wk_drawAmbientTable size(wk_ambientTableSize) repeat

vec3 wk_drawAmbientTable(vec2 texel) {
    const int RAYS = 512;
    vec3 normal = wkDirection(360.0 * texel.x / wk_ambientTableSize.x, 180.0 * wk_tableShare(texel, wk_ambientTableSize).y - 90.0);
    vec3 sum = vec3(0.0);
    for (int ray = 0; ray < RAYS; ray++) {
        vec3 direction = wk_sphereDirection(ray, 2 * RAYS);
        sum += wkSkyReflection(direction, 0.07) * wkDiffuse(normal, direction);
    }
    return wk_tableGain() * sum * (WK_TAU / float(RAYS));
}

// The illuminance on a surface with this unit normal, from the cloudy sky and the ground but not
// straight from the sun or the moon. Range: about 1.5 facing up on a fine day. Cost: one lookup, and 90.
vec3 wkSkyAmbient(vec3 normal) {
    vec2 share = vec2(atan(normal.x, normal.z + 1e-20) / WK_TAU, asin(clamp(normal.y, -1.0, 1.0)) / WK_PI + 0.5);
    vec3 sky = wk_fromTable(textureLod(wk_ambientTable, vec2(share.x, wk_tablePlace(share, wk_ambientTableSize).y), 0.0));
    return sky + 0.5 * WK_PI * (1.0 - normal.y) * wk_groundLight(1.0 - wk_cover());
}

#endif
