// How deep the coarse clouds lie in their own shade, and the shadows that they cast. These tables
// are redrawn when the key light moves, but not as the clouds drift. Lengths are in kilometres.
#ifndef WK_SKY_SHADE_GLSL
#define WK_SKY_SHADE_GLSL

#include <welkin/sky-shape.glsl>

const float wk_cloudExtinction = 70.0; // The optical depth of a kilometre of solid cloud.
const float wk_turnedAside = 0.5; // Drops turn the rest of what they scatter so little that it still casts shadows.

// The optical depth along a ray of the layer, from `start` to `end`, in steps that grow.
float wk_fieldDepth(vec3 p, vec3 direction, float start, float end, int steps) {
    float sum = 0.0, reach = max(end - start, 0.0);
    for (int i = 0; i < steps; i++) {
        float part = (float(i) + 0.5) / float(steps);
        vec3 q = p + direction * (start + reach * part * part);
        float inside = wk_unpackInside(wk_fieldAt(q));
        sum += wkRamp(-0.02, 0.08 + 0.12 * wk_square(wk_softness(q.z)), inside) * part;
    }
    return sum * 2.0 * reach * wk_cloudExtinction / float(steps);
}

float wk_depthOverhead(vec3 p, int steps) { return wk_fieldDepth(p, vec3(0, 0, 1), 0.0, wk_layerDepth() - p.z, steps); }

// The optical depth towards the key light, from `start` on. A low light is followed only so far.
// Beyond that it is taken to find a gap and light the bases, unless the sky is overcast.
float wk_depthToLight(vec3 p, vec3 toLight, float start, int steps) {
    const float FARTHEST = 9.0, OVERCAST_DEPTH = 150.0;
    float end = min((toLight.z >= 0.0 ? wk_layerDepth() - p.z : p.z) / max(abs(toLight.z), 1e-3), FARTHEST);
    float beyond = wk_square(wk_overcast()) * wkRamp(0.15, 0.03, toLight.z) * wkRamp(0.45, 0.2, p.z - wk_cloudSag());
    return wk_fieldDepth(p, toLight, start, end, steps) + OVERCAST_DEPTH * beyond;
}

// A byte holds an optical depth, most finely near 0.
float wk_packDepth(float depth) { return sqrt(depth / (depth + 40.0)); }
vec2 wk_unpackDepth(vec2 stored) { return 40.0 * stored * stored / (1.001 - stored * stored); }

// A march finds the shade within this distance from the clouds' detail, and the rest from the table.
const float wk_nearShade = 0.2;

// The packed optical depths from there on, and straight up.
vec2 wk_farShade(vec3 p) {
    return vec2(wk_packDepth(wk_depthToLight(p, wk_keyDirection().xzy, wk_nearShade, 10)), wk_packDepth(wk_depthOverhead(p, 4)));
}

// The field with its shade: inside here, inside wk_nearShade towards the light, and wk_farShade.
uniform sampler3D wk_shadedField;
#pragma welkin pass wk_shadedField = wk_drawShadedField size(wk_fieldSize) repeat byte

vec4 wk_drawShadedField(vec3 texel) {
    const float OUT_OF_REACH = -0.55; // No detail puts any cloud this far outside.
    vec3 p = texel / wk_fieldSize * vec3(wk_fieldWidth, wk_fieldWidth, wk_layerDepth()), toLight = wk_keyDirection().xzy;
    float here = texelFetch(wk_field, ivec3(texel), 0).r;
    if (wk_unpackInside(here) < OUT_OF_REACH) return vec4(here, here, 0, 0);
    return vec4(here, wk_fieldAt(p + wk_nearShade * toLight), wk_farShade(p));
}

vec4 wk_shadedFieldAt(vec3 p) {
#ifdef WK_ONE_PASS
    return vec4(wk_fieldAt(p), wk_fieldAt(p + wk_nearShade * wk_keyDirection().xzy), 0, 0); // The march adds the shade, only in cloud.
#else
    return textureLod(wk_shadedField, wk_fieldPlace(p), 0.0);
#endif
}

// What the layer's floor gets: the share of the key light, and rain from 0 to 1.
uniform sampler2D wk_shadowMap;
#pragma welkin pass wk_shadowMap = wk_drawShadowMap size(wk_fieldSize.xy) repeat mipmap byte

vec2 wk_drawShadowMap(vec2 texel) {
    const vec2 RAINY_DEPTHS = vec2(170.0, 300.0);
    vec3 p = vec3(texel / wk_fieldSize.xy * wk_fieldWidth, 0.0), toLight = wk_keyDirection().xzy;
    float depth = wk_depthToLight(p, vec3(toLight.xy, max(toLight.z, 0.0)), 0.0, 32);
    // Rain falls from thick cloud, in showers. They are the weather again, moved and mirrored.
    float showers = wkRamp(0.3, 1.1, textureLod(wk_weather, 0.5 + texel.yx / wk_fieldSize.xy, 0.0).r);
    return vec2(exp(-wk_turnedAside * depth), mix(0.12, 1.0, showers) * smoothstep(RAINY_DEPTHS.x, RAINY_DEPTHS.y, wk_depthOverhead(p, 12)));
}

// How far a shadow moves sideways as it falls a kilometre.
vec2 wk_shadowSlant() {
    vec3 toLight = wk_keyDirection();
    return toLight.xz / max(toLight.y, 0.03);
}

// The place on the shadow map of a point east, height and north of the camera.
vec2 wk_shadowPlace(vec3 p) { return (p.xz + wk_shadowSlant() * (wk_cloudFloor() - p.y) - wk_cloudDrift()) / wk_fieldWidth; }

// The level of the map that averages over `blur` km.
float wk_shadowLevel(float blur) { return log2(max(blur * (wk_fieldSize.x / wk_fieldWidth), 1.0)); }

// The shadow map at a place and a level. In one pass it is estimated from the clouds' outlines, at three heights.
vec2 wk_shadowMapAt(vec2 place, float level) {
#ifdef WK_ONE_PASS
    const vec3 HEIGHTS = vec3(0.1, 0.4, 0.8), NARROWER = vec3(-0.05, 0.05, 0.3); // Above the base; and the outlines there.
    const float MEAN_SHOWER = 0.35;
    float blur = 0.4 * exp2(level) * wk_fieldWidth / wk_fieldSize.x, tallness = 1.0 + 2.0 * wk_storm(), lit = 1.0;
    for (int i = 0; i < 3; i++) {
        float inside = wk_outlineAt(place + wk_shadowSlant() * ((wk_cloudSag() + tallness * HEIGHTS[i]) / wk_fieldWidth)) - NARROWER[i];
        lit = min(lit, smoothstep(0.1 + blur, -0.1 - blur, inside));
    }
    // A slanting light has to pass more clouds.
    float meanLit = pow(1.0 - wk_cover() + 1e-6, 1.0 + 0.15 * tallness * length(wk_shadowSlant()));
    float rain = storm > 0.0 ? MEAN_SHOWER * smoothstep(0.2 - blur, 0.9 + blur, wk_storm() * wk_breadthAt(place)) * wk_storm() : 0.0;
    return vec2(mix(lit, meanLit, wkRamp(0.5, 3.0, blur)), rain);
#else
    return textureLod(wk_shadowMap, place, level).rg;
#endif
}

// The floor's shadows fade with height inside the layer. Range: 0 under it, to 1 above it.
float wk_aboveShadows(float height) { return wkRamp(0.25, 0.7, (height - wk_cloudFloor()) / wk_layerDepth()); }

// The share of the key light that clouds let through to a point, averaged over `blur` km.
float wk_cloudShadow(vec3 p, float blur) {
    return mix(wk_shadowMapAt(wk_shadowPlace(p), wk_shadowLevel(blur)).r, 1.0, wk_aboveShadows(p.y));
}

#endif
