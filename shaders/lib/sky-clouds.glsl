// The march through the cloud layer, and the light in the clouds. Lengths are in kilometres.
//
// The march has no random offset, so it makes no grain. It makes no bands because it slows as it
// nears a surface, and integrates exactly between one point and the next.
#ifndef WK_SKY_CLOUDS_GLSL
#define WK_SKY_CLOUDS_GLSL

#include <welkin/sky-detail.glsl>
#include <welkin/sky-air.glsl>

// What a ray meets. Colours are applied once, after the march.
struct Wk_Clouds {
    float opacity;
    vec3 lights; // The weights of the key light, the sky above and the ground below.
    float reach; // The mean distance of what is seen.
};

// The first stretch of a ray that is inside the layer. If there is none, it ends before it starts.
vec2 wk_layerSpan(float rise) {
    const float LONGEST = 160.0;
    float eye = wk_eyeHeight(), bottom = wk_cloudFloor(), top = bottom + wk_layerDepth();
    vec2 low = wk_levelCrossings(eye, rise, bottom), high = wk_levelCrossings(eye, rise, top);
    vec2 span = eye < bottom ? vec2(low.y, high.y) : vec2(max(high.x, 0.0), low.x > 0.0 ? low.x : high.y);
    return vec2(span.x, min(span.y, span.x + LONGEST));
}

// Density climbs from 0 at the surface to 1 at a depth of 1. This is its integral.
float wk_densityIntegral(float depth) { return 0.5 * wk_square(clamp(depth, 0.0, 1.0)) + max(depth - 1.0, 0.0); }

// The mean density along a step, if depth changes evenly from one end to the other.
float wk_meanDensity(float from, float to) {
    float low = min(from, to), high = max(from, to) + 0.01;
    return (wk_densityIntegral(high) - wk_densityIntegral(low)) / (high - low);
}

// The point of a step that the eye mostly sees: past the surface, and less far in if the step is thick.
Wk_CloudPoint wk_pointSeen(Wk_CloudPoint from, Wk_CloudPoint to, float opticalDepth) {
    float surface = max(-from.inside.x, 0.0) / (abs(from.inside.x) + abs(to.inside.x));
    float share = mix(surface, 1.0, 1.0 / (1.8 + 0.4 * opticalDepth));
    return Wk_CloudPoint(mix(from.inside, to.inside, share), mix(from.body, to.body, share), mix(from.shade, to.shade, share));
}

// How much light drops turn through the angle with this cosine, when they scatter it once and a few times.
vec2 wk_dropPhases(float cosine) {
    return vec2(0.55 * wkPhase(cosine, 0.88) + 0.2 * wkPhase(cosine, -0.3), 0.5 * wkPhase(cosine, 0.6));
}

// Light scattered once or a few times, from under this optical depth. It makes the silver lining.
float wk_forwardLight(float depth, vec2 phases) {
    float few = exp(-0.25 * depth);
    return phases.x * wk_square(few * few) + phases.y * few;
}

// Light scattered so often that it has lost its direction. It falls off as 1 / (1 + k·depth), as
// diffusion through a slab does, and faster where it leaks out on the way: from a heap, or under a low light.
float wk_diffuseLight(float depth) {
    const float SUNLIT = 0.25; // A thick cloud's albedo of about 0.8, over π.
    const float HEAP = 0.26, BROKEN_SHEET = 0.16, SHEET = 0.11, LEAK = 0.001;
    float k = mix(HEAP, mix(BROKEN_SHEET, SHEET, wk_overcast()), wk_sheet());
    float leak = LEAK * max(1.0 - wk_sheet(), wkRamp(0.3, 0.05, wk_keyDirection().y));
    return SUNLIT / (1.0 + depth * (k + leak * depth));
}

// Diffuse light escapes at a thin fringe, at a heap's base and from a bulge, and gathers in a hollow.
float wk_trappedShare(Wk_CloudPoint at, float soft) {
    float fringe = mix(0.7, 1.0, wkRamp(0.0, 0.05, at.inside.x));
    float base = 1.0 - 0.45 * soft * soft * (1.0 - wk_sheet());
    float bulge = clamp(at.inside.z - at.body, -0.15, 0.15);
    return fringe * base * (1.0 - bulge * (1.5 + soft * (2.0 - 1.2 * wk_overcast())));
}

// The radiance at a point, as weights of the key light, the sky above and the ground below.
vec3 wk_cloudLights(Wk_CloudPoint at, float height, float edge, vec2 phases) {
    float soft = wk_softness(height);
    vec2 far = wk_unpackDepth(at.shade);
    float depth = far.x + wk_cloudExtinction * dot(clamp(at.inside * (1.0 / (0.02 + 0.5 * edge)), 0.0, 1.0), wk_tapLengths);
    float key = wk_forwardLight(depth, phases) + wk_diffuseLight(depth) * wk_trappedShare(at, soft);
    // A heap gets some skylight from the side, however much cloud is overhead.
    float sky = mix(1.0 / (1.0 + 0.08 * far.y), 1.0, 0.3 * (1.0 - wk_sheet()));
    sky *= 1.0 - 2.5 * soft * clamp(at.inside.x - at.body, -0.15, 0.15);
    return vec3(key, mix(0.6, 0.9, wk_overcast()) * sky, 0.4 / (1.0 + 3.0 * height));
}

// Far clouds dwindle. That hides the field's repeats, and leaves the horizon open for a setting sun.
float wk_farThinning(float along) { return 0.6 * wk_square(wkRamp(10.0, 115.0, along)) * (1.0 - wk_overcast()); }

// A step inside cloud. It grows with the pixel, with the steps already spent, and once little can still be seen.
float wk_shortestStep(float along, float pixel, int spent, float through) {
    return (0.012 + along * (0.001 + 0.7 * pixel) + 2e-6 * float(spent * spent)) * (3.0 - 2.0 * through);
}

// The clouds along a span of a ray, for a pixel of this many radians. Cost: about 35 3D lookups.
Wk_Clouds wk_marchClouds(vec3 direction, float pixel, vec2 span) {
    const int STEPS = 220;
    const float OPAQUE = 0.015;
    vec2 phases = wk_dropPhases(dot(direction, wk_keyDirection()));
    vec3 start = vec3(-wk_cloudDrift(), wk_eyeHeight() - wk_cloudFloor()), boil = wk_boil();
    float curve = 0.5 * (1.0 - direction.y * direction.y) / wk_groundRadius; // The Earth falls away from the ray.
    float through = 1.0, along = span.x, stride = 0.0;
    vec4 sums = vec4(0.0);
    Wk_CloudPoint last = Wk_CloudPoint(vec4(-0.1), -0.1, vec2(0.0));
    for (int i = 0; i < STEPS && along < span.y && through > OPAQUE; i++) {
        vec3 p = start + along * direction.xzy + vec3(0.0, 0.0, curve * along * along);
        Wk_CloudPoint next = wk_cloudAt(p, boil, along * pixel, wk_farThinning(along));
        if (max(last.inside.x, next.inside.x) > 0.0) {
            float edge = wk_edgeWidth(0.5 * (last.body + next.body), wk_softness(p.z)) + 3.0 * along * pixel;
            float depth = wk_cloudExtinction * stride * wk_meanDensity(last.inside.x / edge, next.inside.x / edge);
            float seen = through * (1.0 - exp(-depth));
            Wk_CloudPoint at = wk_pointSeen(last, next, depth);
#ifdef WK_ONE_PASS
            at.shade = wk_farShade(p - 0.5 * stride * direction.xzy);
#endif
            sums += seen * vec4(wk_cloudLights(at, max(p.z, 0.0), edge, phases), along - 0.5 * stride);
            through -= seen;
        }
        stride = wk_shortestStep(along, pixel, i, through) + wk_clearance(next);
        along += stride;
        last = next;
    }
    sums /= max(1.0 - through, 1e-9);
    return Wk_Clouds(min((1.0 - through) / (1.0 - OPAQUE), 1.0), sums.xyz, sums.w);
}

#endif
