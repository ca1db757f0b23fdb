// Palettes, blends, and the way from light to the screen: wkToneMap, then wkToSrgb, then wkDither.
#ifndef WK_COLOUR_GLSL
#define WK_COLOUR_GLSL

#include <welkin/math.glsl>
#include <welkin/hash.glsl>

// Inigo Quilez's cosine palette: each channel swings about `middle`, `rate` times as t goes from
// 0 to 1, starting `phase` of a turn in. Range: middle ± swing. Cost: 50.
vec3 wkPalette(float t, vec3 middle, vec3 swing, vec3 rate, vec3 phase) {
    return middle + swing * cos(WK_TAU * (rate * t + phase));
}

// The palette that goes once round the hues: red at 0, green at 1/3. Range: [0, 1]. Cost: 50.
vec3 wkPalette(float t) {
    return wkPalette(t, vec3(0.5), vec3(0.5), vec3(1.0), vec3(0, 2, 1) / 3.0);
}

// How bright a linear colour looks, by Rec. 709. Range: [0, 1] for colours in [0, 1]. Cost: 3.
float wkLuminance(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }

// How far a colour is from grey, as in HSV. Range: [0, 1]. Cost: 12.
float wkSaturation(vec3 colour) {
    float high = max(colour.r, max(colour.g, colour.b)), low = min(colour.r, min(colour.g, colour.b));
    return (high - low) / max(high, 1e-9);
}

// mix() that keeps saturation, where the plain one sags towards grey. Opposite colours, with no
// hue between them, still pass through grey. Range: [0, the brighter input]. Cost: 65.
vec3 wkVividMix(vec3 a, vec3 b, float t) {
    const float MOST_BOOST = 4.0;
    vec3 plain = mix(a, b, t);
    float high = max(plain.r, max(plain.g, plain.b));
    float wanted = mix(wkSaturation(a), wkSaturation(b), t);
    return max(high + (plain - high) * min(wanted / max(wkSaturation(plain), 1e-6), MOST_BOOST), 0.0);
}

// A factor that darkens a picture's corners by `strength`; uv runs from 0 to 1 across the picture.
// Range: [1 - strength, 1]. Cost: 8.
float wkVignette(vec2 uv, float strength) {
    float corner = 2.0 * dot(uv - 0.5, uv - 0.5);
    return 1.0 - strength * corner * (0.4 + 0.6 * corner);
}

// Linear light of any strength, eased into what a screen shows. As on film, shadows deepen,
// mid-grey (0.18) stays put, and the brightest colours fade to white. Range: [0, 1]. Cost: 45.
vec3 wkToneMap(vec3 light) {
    vec3 x = max(light, 0.0);
    x = mix(x, vec3(wkLuminance(x)), 0.03); // Lets even a pure colour reach white.
    vec3 rising = x * (x + 0.07);
    return rising / (rising + 0.25 * x + 0.16);
}

// Linear light to sRGB, which is what a picture file holds. Range: [0, 1]. Cost: 115.
vec3 wkToSrgb(vec3 linear) {
    vec3 x = clamp(linear, 0.0, 1.0);
    return mix(1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, 12.92 * x, lessThan(x, vec3(0.0031308)));
}

// An sRGB colour, as a colour picker gives it, to linear light. Range: [0, 1]. Cost: 115.
vec3 wkFromSrgb(vec3 srgb) {
    vec3 x = clamp(srgb, 0.0, 1.0);
    return mix(pow((x + 0.055) * (1.0 / 1.055), vec3(2.4)), x * (1.0 / 12.92), lessThan(x, vec3(0.04045)));
}

// An even scatter over the pixels, in which neighbours differ as much as they can (Martin Roberts'
// R2 sequence). Offsetting a march by it turns bands into fine grain. Range: [0, 1). Cost: 10.
float wkJitter(vec2 fragCoord) {
    uvec2 pixel = uvec2(ivec2(fragCoord));
    return float(int((pixel.x * 0xC13FA9A9u + pixel.y * 0x91E10DA5u) >> 8)) * (1.0 / 16777216.0);
}

// Adds just enough grain that rounding to 8 bits leaves no bands. Do it last.
// Range: colour ± half a level. Cost: 14.
vec3 wkDither(vec3 colour, vec2 fragCoord) {
    return colour + (wkJitter(fragCoord) - 0.5) * (1.0 / 255.0);
}

#endif
