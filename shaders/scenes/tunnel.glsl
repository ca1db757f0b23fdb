// A flight down a winding tunnel of volumetric cloud.
#include <welkin/volume.glsl>
#include <welkin/ray.glsl>
#include <welkin/light.glsl>
#include <welkin/colour.glsl>

uniform float speed = 2.5; // [0, 10] How fast the camera flies.
uniform float radius = 1.9; // [1.5, 3] How wide the tunnel is.
uniform float churn = 0.15; // [0, 0.6] How twisted the billows are.
uniform float fog = 0.5; // [0.1, 1] How soon the distance is lost in light.
uniform vec3 walls = vec3(0.12, 0.66, 0.97); // [colour] The cloud.
uniform vec3 glow = vec3(1.0, 0.94, 0.8); // [colour] The light at the end.
uniform float cameraBearing = 0.0; // [-360, 360] Turns the camera to the right of its path, in degrees.
uniform float cameraPitch = 0.0; // [-90, 90] Tilts it up, in degrees.
uniform int seed = 0; // [0, 9999] Picks another tunnel.

uniform bool wkAlpha; // Whether the picture keeps its alpha. Your background then takes the place of the far light.

const int STEPS = 140;
const float WINDING = 2.0, FAR = 20.0, LIGHT_GAP = 0.45;

// Negative in the clear, positive in the cloud.
float density(vec3 p, vec2 centre) {
    float billows = wkGridNoise(0.75 * p, seed, 5, churn, 0.5 * iTime);
    return 0.75 * (length(p.xy - centre) - radius) + 4.2 * (billows - 0.55);
}

// The light along a ray, and its opacity.
vec4 march(vec3 eye, vec3 direction, vec3 beyond, float jitter) {
    vec3 cloud = wkFromSrgb(walls), light = wkFromSrgb(glow);
    vec4 seen = vec4(0.0);
    float t = 0.4 + 0.12 * jitter, lost = 0.0; // `lost` is the share of the haze that is the far light.
    for (int i = 0; i < STEPS && t < FAR && !wkOpaque(seen); i++) {
        vec3 p = eye + t * direction;
        vec2 centre = WINDING * wkPath(p.z, seed);
        float here = density(p, centre), stride = wkDensityStep(here, 0.03 + 0.008 * t, 0.3);
        if (here > 0.0) {
            // Light comes down the tunnel, and a little from its middle and from above.
            vec3 toLight = normalize(vec3(0.3 * (centre - p.xy) + vec2(0.2, 0.4), 0.45));
            float lit = wkDensityLight(here, density(p + LIGHT_GAP * toLight, centre) - 0.3, 3.2 * LIGHT_GAP);
            vec3 hue = wkVividMix(cloud, vec3(0.55, 0.33, 0.42), smoothstep(2.5, 9.0, t) * (0.6 + 0.35 * sin(0.35 * p.z)));
            float exposed = wkAttenuation(length(p.xy - centre), radius); // Deep folds are dim.
            vec3 colour = 2.0 * exposed * (hue * (0.16 + 0.75 * lit) + mix(cloud, light, 0.7) * (0.6 * lit * lit * lit));
            seen = wkComposite(seen, colour, 14.0 * here * stride * smoothstep(0.4, 1.6, t));
        }
        float far = smoothstep(2.0, 13.0, t), before = seen.a;
        seen = wkComposite(seen, mix(0.8 * cloud, beyond, far), wkFogDepth(t, t + stride, 0.024 * fog, 0.22));
        lost += far * (seen.a - before);
        t += stride;
    }
    if (wkAlpha) return vec4(seen.rgb / max(seen.a - lost, 1e-6), (wkOpaque(seen) ? 1.0 : seen.a) - lost);
    return vec4(seen.rgb + (1.0 - seen.a) * (wkOpaque(seen) ? seen.rgb : beyond), 1.0);
}

// The light at the end: a white core in a wide halo, which deepens in colour towards its rim.
vec3 farLight(vec3 eye, vec3 direction) {
    vec3 light = wkFromSrgb(glow), source = vec3(WINDING * wkPath(eye.z + 11.0, seed), eye.z + 11.0);
    float gap = distance(direction, normalize(source - eye)), core = wkAttenuation(gap, 0.05);
    return light * (14.0 * core * core + 2.8 * wkAttenuation(gap, 0.15) * light * light + 0.45);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 eye;
    mat3 camera = wkPathCamera(speed * iTime, seed, WINDING, 4.0, eye);
    camera *= wkRotation(radians(cameraBearing), vec3(0, 1, 0)) * wkRotation(radians(cameraPitch), vec3(-1, 0, 0));
    vec3 direction = wkCameraRay(camera, 0.85, fragCoord, iResolution.xy);
    vec4 seen = march(eye, direction, wkAlpha ? vec3(0.0) : farLight(eye, direction), wkJitter(fragCoord));
    vec3 light = seen.rgb * wkVignette(fragCoord / iResolution.xy, 0.45);
    fragColor = vec4(wkDither(wkToSrgb(wkToneMap(0.95 * light)), fragCoord), seen.a);
}
