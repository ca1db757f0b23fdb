// The library's small functions, against values that are worked out by hand. `welkin test shaders` runs them.
#include <welkin/test.glsl>
#include <welkin/math.glsl>
#include <welkin/camera.glsl>
#include <welkin/colour.glsl>
#include <welkin/light.glsl>
#include <welkin/ray.glsl>
#include <welkin/shapes.glsl>
#include <welkin/volume.glsl>

const float CLOSE = 1e-3;
const vec3 UP = vec3(0, 1, 0);

void testRanges() {
    wkAssertNear(wkRemap(3.0, vec2(1, 2), vec2(10, 0)), -10.0, CLOSE);
    wkAssertNear(vec2(wkRamp(4.0, 2.0, 2.5), wkRamp(0.0, 1.0, 7.0)), vec2(0.75, 1), CLOSE);
    wkAssertNear(wkCentred(vec2(400, 0), vec2(400, 200)), vec2(1, -0.5), CLOSE);
}

void testRotations() {
    wkAssertNear(wkRotation(0.5 * WK_PI) * vec2(1, 0), vec2(0, 1), CLOSE);
    wkAssertNear(wkRotation(WK_TAU / 3.0, normalize(vec3(1))) * vec3(1, 2, 3), vec3(3, 1, 2), CLOSE);
}

void testCutOut() {
    wkAssertNear(wkCutOut(vec2(1, 2), vec2(0.25, 0.5)), vec3(0.25, 0.375, 0.375), CLOSE);
    wkAssertNear(wkCutOut(vec2(-1, 2), vec2(1)), vec3(0, 1, 0), CLOSE);
    wkAssertNear(wkCutOut(vec2(WK_MISS), vec2(1)), vec3(0, 0, 1), CLOSE);
}

void testLight() {
    wkAssertNear(vec2(wkFresnel(UP, UP, 0.02), wkFresnel(UP, vec3(0.866, 0.5, 0), 0.0)), vec2(0.02, 1.0 / 32.0), CLOSE);
    wkAssertNear(vec3(wkAttenuation(0.0, 2.0), wkAttenuation(2.0, 2.0), wkHorizonGlow(-0.2, 0.1)), vec3(1, 0.5, 0.25), CLOSE);
}

void testVolumes() {
    wkAssertNear(vec3(wkDensityStep(-2.0, 1.0, 3.0), wkDensityStep(-0.5, 1.0, 3.0), wkDensityStep(0.5, 1.0, 3.0)), vec3(3, 2, 1), CLOSE);
    wkAssertNear(vec2(wkDensityLight(1.0, 0.9, 0.2), wkDensityLight(1.0, 1.1, 0.2)), vec2(0.5, 0), CLOSE);
    wkAssert(!wkOpaque(vec4(0.99)) && wkOpaque(vec4(1)));
}

void testColour() {
    wkAssertNear(wkPalette(1.0 / 3.0), vec3(0.25, 1, 0.25), CLOSE);
    wkAssertNear(vec2(wkLuminance(vec3(1)), wkSaturation(vec3(0.8, 0.4, 0.2))), vec2(1, 0.75), CLOSE);
    wkAssertNear(wkToSrgb(vec3(0.001, 0.18, 2.0)), vec3(0.01292, 0.46136, 1), CLOSE);
    wkAssertNear(wkFromSrgb(vec3(0.02, 0.5, 1.0)), vec3(0.001548, 0.21404, 1), CLOSE);
    wkAssertNear(vec2(wkVignette(vec2(0.5), 0.3), wkVignette(vec2(0, 1), 0.3)), vec2(1, 0.7), CLOSE);
    wkAssertNear(vec2(wkToneMap(vec3(0.18)).r, wkToneMap(vec3(-1)).r), vec2(0.18, 0), CLOSE);
    wkAssertNear(wkToneMap(vec3(1e6, 0, 0)), vec3(1), CLOSE);
}

void testChecker() {
    wkAssertNear(vec3(wkChecker(vec2(0.5)), wkChecker(vec2(1.5, 0.5)), wkChecker(vec2(-0.5))), vec3(0, 1, 0), CLOSE);
    wkAssertNear(wkChecker(vec2(0.3), vec2(4e5, 0), vec2(0, 7e5)), 0.5, CLOSE);
}

void testVividMixKeepsSaturation(float x) {
    float share = fract(x);
    vec3 a = vec3(0.9, 0.2, 0.1), b = vec3(0.1, 0.8, 0.4), vivid = wkVividMix(a, b, share);
    wkAssertNear(wkSaturation(vivid), mix(8.0 / 9.0, 7.0 / 8.0, share), 1e-4);
    wkAssertNear(max(vivid.r, vivid.g), max(0.9 - 0.8 * share, 0.2 + 0.6 * share), 1e-4);
    wkAssertNear(wkVividMix(a, b, 0.0), a, 5e-5);
    wkAssertNear(wkVividMix(a, b, 1.0), b, 5e-5);
}

void testToneMapRises(float x) {
    vec3 light = vec3(1.0, 0.5, 0.1) * exp2(0.8 * x), next = wkToneMap(light * exp2(1.0 / 16.0));
    wkAssert(all(greaterThanEqual(next, wkToneMap(light) + 1e-7)) && all(lessThanEqual(next, vec3(1))));
}

// Over an 8 by 8 patch, a dithered and rounded grey averages to the grey itself.
void testDitherRemovesBands(float x, vec2 p) {
    float grey = fract(x), sum = 0.0;
    for (int k = 0; k < 64; k++) sum += floor(255.0 * wkDither(vec3(grey), floor(4000.0 * fract(p)) + vec2(k & 7, k >> 3) + 0.5).g + 0.5);
    wkAssertNear(sum / 64.0, 255.0 * grey, 0.07);
}

// With a lens of 1, the top of a picture 200 high is atan(1/2) from ahead, and so is 100 pixels to the right.
void testCamera(vec3 eye, vec3 way, float roll) {
    vec3 ahead = normalize(way);
    vec2 size = vec2(300, 200);
    mat3 camera = wkLookAt(eye, eye + 3.0 * ahead, 0.0);
    vec3 up = wkCameraRay(camera, 1.0, vec2(150, 200), size), right = wkCameraRay(camera, 1.0, vec2(250, 100), size);
    wkAssertNear(dot(wkCameraRay(camera, 1.0, 0.5 * size, size), ahead), 1.0, 1e-4);
    wkAssertNear(dot(up, ahead), 2.0 / sqrt(5.0), 1e-4);
    wkAssertNear(dot(cross(right, up), ahead), 0.2, 1e-4);
    wkAssertNear(dot(wkLookAt(eye, eye + ahead, roll)[0], camera[1]) + camera[0].y, sin(roll), 1e-4);
}
