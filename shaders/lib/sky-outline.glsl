// The clouds' outlines seen from above: where the weather passes a threshold that `cover` sets. A place runs from
// 0 to 1 across the cloud field, and lengths are in kilometres.
#ifndef WK_SKY_OUTLINE_GLSL
#define WK_SKY_OUTLINE_GLSL

#include <welkin/sky-noise.glsl>

const float wk_fieldWidth = 36.0;

// Range: ±wk_highestThreshold.
const float wk_highestThreshold = 4.56;
float wk_weatherThreshold() {
    // Heaps hide more of the sky than they cover of the ground, since their sides show too.
    float ground = clamp(pow(wk_cover(), 1.1 + wk_cover()), 0.0005, 0.9995);
    return 0.6 * log((1.0 - ground) / ground); // The logistic fit to the normal distribution's quantile.
}

// About how far a place is inside a cloud's outline, going by the weather there alone.
float wk_weatherInside(vec2 place, float threshold) {
    const float SPREAD = 0.5; // How far an outline moves for a unit of weather.
    return SPREAD * (textureLod(wk_weather, place, 0.0).r - threshold);
}

// The same from a search round about, which makes it a distance that a march can trust. Range: ±wk_outlineReach.
const float wk_outlineReach = 1.4;
float wk_searchOutline(vec2 place, float threshold) {
    const int RINGS = 10, SPOKES = 12;
    float here = wk_weatherInside(place, threshold), nearest = min(1.5 * abs(here), wk_outlineReach);
    for (int i = 0; i < RINGS * SPOKES; i++) {
        float gap = wk_outlineReach * float(i / SPOKES + 1) / float(RINGS), turn = WK_TAU * float(i) / float(SPOKES);
        if (gap >= nearest) break;
        float there = wk_weatherInside(place + gap / wk_fieldWidth * vec2(cos(turn), sin(turn)), threshold);
        nearest = min(nearest, gap + max(sign(here) * there, 0.0));
    }
    return sign(here) * nearest;
}

// wk_outlineAt gives that distance. wk_breadthAt gives it blurred over about five texels.
#ifndef WK_ONE_PASS

uniform sampler2D wk_outlines;
#pragma welkin pass wk_outlines = wk_drawOutlines size(vec2(wk_weatherSize)) repeat mipmap

float wk_drawOutlines(vec2 texel) { return wk_searchOutline(texel / wk_weatherSize, wk_weatherThreshold()); }

float wk_outlineAt(vec2 place) { return textureLod(wk_outlines, place, 0.0).r; }
float wk_breadthAt(vec2 place) { return textureLod(wk_outlines, place, 2.3).r; }

#else

// These tables have a slice for each of some thresholds, so they serve any `cover`. Their 0 and 1 are ±wk_outlineReach.
const vec3 wk_outlinesSize = vec3(wk_weatherSize, wk_weatherSize, 16), wk_breadthsSize = wk_outlinesSize / vec3(4, 4, 1);
uniform sampler3D wk_outlines, wk_breadths;
#pragma welkin pass wk_outlines = wk_drawOutlines size(wk_outlinesSize) repeat byte
#pragma welkin pass wk_breadths = wk_drawBreadths size(wk_breadthsSize) repeat byte

float wk_drawOutlines(vec3 texel) {
    float threshold = wk_highestThreshold * (2.0 * (texel.z - 0.5) / (wk_outlinesSize.z - 1.0) - 1.0);
    return 0.5 + 0.5 * wk_searchOutline(texel.xy / wk_weatherSize, threshold) / wk_outlineReach;
}

float wk_drawBreadths(vec3 texel) {
    const float APART = 1.5 / wk_weatherSize;
    float sum = 0.0;
    for (int i = 0; i < 16; i++) sum += textureLod(wk_outlines, texel / wk_breadthsSize + vec3(APART * (vec2(i % 4, i / 4) - 1.5), 0.0), 0.0).r;
    return sum / 16.0;
}

float wk_outlineSlice() { return (0.5 + (0.5 + 0.5 * wk_weatherThreshold() / wk_highestThreshold) * (wk_outlinesSize.z - 1.0)) / wk_outlinesSize.z; }

float wk_outlineAt(vec2 place) { return wk_outlineReach * (2.0 * textureLod(wk_outlines, vec3(place, wk_outlineSlice()), 0.0).r - 1.0); }
float wk_breadthAt(vec2 place) { return wk_outlineReach * (2.0 * textureLod(wk_breadths, vec3(place, wk_outlineSlice()), 0.0).r - 1.0); }

#endif

#endif
