// The clouds' fine shapes: tiling noise that pushes the coarse surface in and out, as in Andrew
// Schneider's Nubis clouds. Lengths are in kilometres.
//
// A tile also holds its own values at three points towards the light, so one lookup gives both the
// detail and the shadows that it casts. The shape comes from the first value, which no light changes.
#ifndef WK_SKY_DETAIL_GLSL
#define WK_SKY_DETAIL_GLSL

#include <welkin/sky-shade.glsl>

// How far towards the light each channel looks, and the length of path that it stands for.
const vec4 wk_tapDistances = vec4(0.0, 0.02, 0.065, 0.16), wk_tapLengths = vec4(0.01, 0.0325, 0.07, 0.0875);

// Each scale of detail has a tile of this width, and moves the surface over this range.
const float wk_coarseWidth = 1.7, wk_fineWidth = 0.37, wk_finestWidth = 0.14;
const float wk_coarseHeight = 0.43, wk_fineHeight = 0.115, wk_finestHeight = 0.032;

// The tiles are set askew, so that a flat base never cuts the same slice twice.
const mat3 wk_tileTurn = mat3(0.8253, 0.4935, -0.2745, -0.3894, 0.8494, 0.3562, 0.4089, -0.1871, 0.8932);

vec4 wk_billowTaps(vec3 place, float width) {
    vec3 toLight = wk_tileTurn * wk_keyDirection().xzy;
    vec4 taps;
    for (int i = 0; i < 4; i++)
        taps[i] = textureLod(wk_billows, place + toLight * (wk_tapDistances[i] / width), 0.0).r;
    return taps;
}

uniform sampler3D wk_coarseDetail, wk_fineDetail;
#pragma welkin pass wk_coarseDetail = wk_drawCoarseDetail size(vec3(wk_billowsSize)) repeat byte
#pragma welkin pass wk_fineDetail = wk_drawFineDetail size(vec3(wk_billowsSize)) repeat byte
vec4 wk_drawCoarseDetail(vec3 texel) { return wk_billowTaps(texel / wk_billowsSize, wk_coarseWidth); }
vec4 wk_drawFineDetail(vec3 texel) { return wk_billowTaps(texel / wk_billowsSize, wk_fineWidth); }

#ifdef WK_ONE_PASS
vec4 wk_coarseTaps(vec3 p) { return wk_billowTaps(p * (1.0 / wk_coarseWidth), wk_coarseWidth); }
vec4 wk_fineTaps(vec3 p) { return wk_billowTaps(p * (1.0 / wk_fineWidth), wk_fineWidth); }
#else
vec4 wk_coarseTaps(vec3 p) { return textureLod(wk_coarseDetail, p * (1.0 / wk_coarseWidth), 0.0); }
vec4 wk_fineTaps(vec3 p) { return textureLod(wk_fineDetail, p * (1.0 / wk_fineWidth), 0.0); }
#endif

// How far the tiles have moved. They rise through the clouds and slip past them, so that the clouds boil and change.
vec3 wk_boil() {
    const float SLIP = 0.2, UPDRAUGHT = 0.0015; // A share of the wind, and kilometres a second.
    return wk_tileTurn * vec3(SLIP * wk_cloudDrift(), UPDRAUGHT * iTime);
}

// The cloud at a point of the layer.
struct Wk_CloudPoint {
    vec4 inside; // Here, and at the three taps towards the light.
    float body;  // Inside, before the detail.
    vec2 shade;  // The packed optical depths beyond the taps, and straight up.
};

// The two finer scales. They fade out where a pixel, `blur` wide, could not show them. Where the
// cloud is soft they are stronger, and the coarse detail shears them into wisps.
vec4 wk_fineShapes(vec3 onTile, float coarse, float soft, float blur) {
    const vec3 SHEAR = vec3(0.3, 0.17, 0.1);
    const float FINE_BLUR = 0.09, FINEST_BLUR = 0.014;
    vec3 p = onTile + soft * coarse * SHEAR;
    vec4 shapes = wk_fineHeight * wkRamp(FINE_BLUR, 0.3 * FINE_BLUR, blur) * (wk_fineTaps(p) - 0.5);
    if (blur < FINEST_BLUR) // Turned inside out, lumps become threads.
        shapes.x -= wk_finestHeight * wkRamp(FINEST_BLUR, 0.4 * FINEST_BLUR, blur) * (textureLod(wk_billows, p.yzx * (1.0 / wk_finestWidth), 0.0).r - 0.5);
    return shapes * (1.0 + 1.1 * soft);
}

// `thinning` shrinks the clouds by that much. Each scale is read only near a surface that it can move.
// Cost: one to four 3D lookups.
Wk_CloudPoint wk_cloudAt(vec3 p, vec3 boil, float blur, float thinning) {
    vec4 field = wk_shadedFieldAt(p);
    vec4 inside = mix(vec4(wk_unpackInside(field.r)), vec4(wk_unpackInside(field.g)), wk_tapDistances / wk_nearShade) - thinning;
    float body = inside.x;
    if (body > -0.5 * wk_coarseHeight) {
        vec3 onTile = wk_tileTurn * p - boil;
        vec4 coarse = wk_coarseTaps(onTile) - 0.5;
        inside += wk_coarseHeight * coarse;
        if (inside.x > -0.9 * wk_fineHeight) inside += wk_fineShapes(onTile - 0.5 * boil, coarse.x, wk_softness(p.z), blur);
    }
    return Wk_CloudPoint(inside, body, field.ba);
}

// How far a march may go from a point with little risk of passing a cloud. Detail is steeper than the body.
float wk_clearance(Wk_CloudPoint at) { return max(max(-0.45 * at.inside.x, -at.body - 0.12), 0.0); }

// The depth over which density climbs from 0 to 1. It is greater at the base, and in shreds that
// the detail has left outside the body, which so come out as thin mist.
float wk_edgeWidth(float body, float soft) {
    const float CRISP = 0.025, AT_BASE = 0.32, IN_SHREDS = 0.7;
    return CRISP + AT_BASE * soft * soft + IN_SHREDS * wk_square(wkRamp(0.02, -0.12, body));
}

#endif
