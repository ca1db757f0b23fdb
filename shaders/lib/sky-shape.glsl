// The clouds' coarse shapes, from the weather. Lengths are in kilometres.
//
// A cloud is where a number, its `inside`, is above 0. That is roughly the distance in from its
// surface, so a march can take long steps far from one. A point of the layer is (east, north, height
// above the layer's floor). The layer drifts whole with the wind, so neither time nor the sun redraws these tables.
#ifndef WK_SKY_SHAPE_GLSL
#define WK_SKY_SHAPE_GLSL

#include <welkin/sky-outline.glsl>

const vec3 wk_fieldSize = vec3(256, 256, 32);
const vec2 wk_insideRange = vec2(-0.9, 0.3); // What a byte's 0 and 1 stand for.

// From 0 for separate heaps to 1 for a sheet, and from 0 to 1 as the sheet's last gaps close.
float wk_sheet() { return smoothstep(0.45, 0.9, cover); }
float wk_overcast() { return wkRamp(0.85, 1.0, cover); }

// The layer that holds the clouds. Its floor is a little under their bases, which sag.
float wk_cloudSag() { return mix(0.2, 0.4, wk_storm()); }
float wk_cloudFloor() { return max(0.001 * cloudBase - wk_cloudSag(), 0.02); }
float wk_layerDepth() { return mix(mix(2.5, 1.6, wk_sheet()), 5.5, wk_storm()); }

// How far the wind has carried the layer, east and north. It is stronger up there.
vec2 wk_cloudDrift() {
    const float ALOFT = 1.6;
    return wkDirection(windBearing, 0.0).xz * (0.001 * ALOFT * wind * iTime);
}

// The inside of a heap, `up` above its base. It leans downwind and narrows as it rises, and a broad
// one grows taller than a narrow one. `vigour` is about 1, and more where the air rises fast.
float wk_heapInside(vec2 place, float up, float vigour) {
    const float LEAN = 0.2, NARROWING = 0.33, LOWEST_TOP = 0.42, TOP_FOR_BREADTH = 1.6;
    place -= wkDirection(windBearing, 0.0).xz * (LEAN * up / wk_fieldWidth);
    float sides = wk_outlineAt(place) + 0.05 - NARROWING * max(up, 0.0) / vigour;
    float breadth = wk_breadthAt(place); // Blurred, or the top would be a sharp ridge.
    float top = LOWEST_TOP + TOP_FOR_BREADTH * breadth - up / vigour;
    return min(sides, top * mix(0.75, 0.55, wk_storm()));
}

// The height above the base that no cloud passes. A sheet is pressed flat under it, in cells.
float wk_cloudCeiling(vec3 weather) {
    float highest = wk_layerDepth() - wk_cloudSag() - 0.5;
    float sheet = mix(0.5, 0.7, wk_overcast()) + 0.12 * weather.b + 0.06 * max(weather.r, -1.0);
    float stormy = highest * (0.62 + 0.18 * weather.g + 0.09 * weather.r);
    return min(mix(mix(highest, sheet, wk_sheet()), max(stormy, 0.8), wk_storm()), highest);
}

// The billows, repeated a whole number of times across the field. Range: [-0.5, 0.5].
float wk_lumpsAt(vec2 place, float up, float tiles) { return textureLod(wk_billows, tiles * vec3(place, up / wk_fieldWidth), 0.0).r - 0.5; }

// The inside of the coarse clouds, packed into 0 to 1, at a place that runs from 0 to 1 across the field and up the layer.
float wk_shapeField(vec3 place) {
    const float LUMP_TILES = 7.0, LUMP_HEIGHT = 0.8, TOWER_TILES = 3.0, TOWER_HEIGHT = 1.7;
    vec3 weather = textureLod(wk_weather, place.xy, 0.0).rgb;
    float up = place.z * wk_layerDepth() - wk_cloudSag();
    // The weather shifts the lumps up and down, so that their tile does not show in a flat sheet.
    float lumps = wk_lumpsAt(place.xy, up + 0.7 * weather.g, LUMP_TILES);
    float vigour = (1.0 + 0.45 * clamp(weather.g, -1.0, 1.0)) * (1.0 + 1.6 * wk_storm());
    float above = min(wk_heapInside(place.xy, up, vigour), 0.8 * (wk_cloudCeiling(weather) - up));
    above += LUMP_HEIGHT * lumps * wkRamp(-0.3, 0.8, up) * mix(1.0, 0.65, wk_overcast());
    if (storm > 0.0) above += TOWER_HEIGHT * wk_storm() * wkRamp(-0.5, 1.5, up) * wk_lumpsAt(place.xy, up, TOWER_TILES);
    above /= 1.0 + 0.55 * wk_storm(); // Towers steepen it, and it must stay a distance.
    float base = up + (0.06 * wk_sheet() + 0.16 * wk_storm()) * (0.5 * weather.b + 2.0 * lumps);
    float roof = (1.0 - place.z) * wk_layerDepth() - 0.25; // Leaves room for the detail.
    return wkRamp(wk_insideRange.x, wk_insideRange.y, min(min(above, mix(2.1, 1.5, wk_sheet()) * base), roof));
}

uniform sampler3D wk_field;
#pragma welkin pass wk_field = wk_drawField size(wk_fieldSize) repeat byte

float wk_drawField(vec3 texel) { return wk_shapeField(texel / wk_fieldSize); }

// Where a point of the layer is in a table of wk_fieldSize.
vec3 wk_fieldPlace(vec3 p) {
    const float EDGE = 0.5 / wk_fieldSize.z;
    return vec3(p.xy * (1.0 / wk_fieldWidth), clamp(p.z * (1.0 / wk_layerDepth()), EDGE, 1.0 - EDGE));
}

// The packed inside at a point of the layer.
float wk_fieldAt(vec3 p) {
#ifdef WK_ONE_PASS
    return wk_shapeField(wk_fieldPlace(p));
#else
    return textureLod(wk_field, wk_fieldPlace(p), 0.0).r;
#endif
}

float wk_unpackInside(float stored) { return mix(wk_insideRange.x, wk_insideRange.y, stored); }

// How misty the cloud is at a height in the layer. Drops grow as they rise, so bases are soft and
// ragged, and tops are crisp. Range: 1 at the base, to 0.
float wk_softness(float height) { return wkRamp(0.7, 0.0, height - wk_cloudSag()); }

#endif
