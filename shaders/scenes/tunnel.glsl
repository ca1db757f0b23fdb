// A flight down a winding tunnel of volumetric cloud.
#include <welkin/volume.glsl>
#include <welkin/ray.glsl>
#include <welkin/colour.glsl>

const float speed = 2.5; // [0, 10] How fast the camera flies.
const float radius = 1.7; // [1.2, 3] How wide the tunnel is.
const float churn = 0.2; // [0, 0.8] How twisted the billows are.
const float fog = 0.5; // [0.1, 1] How soon the distance is lost in light.
const vec3 walls = vec3(0.16, 0.68, 0.95); // [colour] The cloud.
const vec3 glow = vec3(1.0, 0.97, 0.86); // [colour] The light at the end.
const int seed = 0; // [0, 9999] Picks another tunnel.

const int STEPS = 120;
const float WINDING = 2.0, FAR = 20.0, LIGHT_GAP = 0.22;

// Negative in the clear, positive in the cloud.
float density(vec3 p, vec2 centre) {
    float billows = wkGridNoise(0.9 * p, seed, 4, churn, 0.5 * iTime);
    return 0.75 * (length(p.xy - centre) - radius) + 3.4 * (billows - 0.55);
}

vec3 march(vec3 eye, vec3 direction, float jitter) {
    vec3 cloud = wkFromSrgb(walls), light = wkFromSrgb(glow);
    vec4 seen = vec4(0.0);
    float t = 0.4 + 0.12 * jitter;
    for (int i = 0; i < STEPS && t < FAR && !wkOpaque(seen); i++) {
        vec3 p = eye + t * direction;
        vec2 centre = WINDING * wkPath(p.z, seed);
        float here = density(p, centre), stride = wkDensityStep(here, 0.04 + 0.01 * t, 0.4);
        if (here > 0.0) {
            // Light comes down the tunnel, and a little from its middle and from above.
            vec3 toLight = normalize(vec3(0.3 * (centre - p.xy) + vec2(0.2, 0.5), 0.25));
            float lit = wkDensityLight(here, density(p + LIGHT_GAP * toLight, centre), 2.3 * LIGHT_GAP);
            vec3 hue = wkVividMix(cloud, vec3(0.5, 0.36, 0.45), smoothstep(2.5, 9.0, t) * (0.6 + 0.35 * sin(0.35 * p.z)));
            vec3 colour = hue * (0.2 + 0.8 * lit) + light * (0.4 * lit * lit * lit);
            seen = wkComposite(seen, colour, 9.0 * here * stride * smoothstep(0.4, 1.6, t));
        }
        seen = wkComposite(seen, mix(0.7 * cloud, light, wkRamp(2.0, 11.0, t)), wkFogDepth(t, t + stride, 0.05 * fog, 0.2));
        t += stride;
    }
    return seen.rgb + (1.0 - seen.a) * (wkOpaque(seen) ? seen.rgb : light);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 eye;
    mat3 camera = wkPathCamera(speed * iTime, seed, WINDING, 4.0, eye);
    vec3 light = march(eye, wkCameraRay(camera, 0.85, fragCoord, iResolution.xy), wkJitter(fragCoord));
    light *= wkVignette(fragCoord / iResolution.xy, 0.45);
    fragColor = vec4(wkDither(wkToSrgb(light), fragCoord), 1.0);
}
