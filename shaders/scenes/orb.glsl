// A dark glass orb with a fractal core, whose light escapes through turning slits on to a chequered floor.
#include <welkin/ray.glsl>
#include <welkin/light.glsl>
#include <welkin/shapes.glsl>
#include <welkin/volume.glsl>
#include <welkin/clouds.glsl>
#include <welkin/colour.glsl>

uniform float hue = 0.86; // [0, 1] The glow's first colour, round the wheel from red.
uniform float hueSpeed = 0.03; // [0, 0.5] How fast that colour changes.
uniform float slit = 0.05; // [0.01, 0.12] Half the width of the slits.
uniform float shafts = 0.4; // [0, 1] How misty the air is.
uniform float speed = 1.0; // [0, 4] How fast everything turns.
uniform float cameraBearing = 0.0; // [-360, 360] Moves the camera round the orb, in degrees.
uniform float cameraPitch = 0.0; // [-15, 80] Lifts it over the orb, in degrees.
uniform int seed = 0; // [0, 9999] Picks another sky, figure and angle.

const vec4 ORB = vec4(0, 0, 0, 1);
const vec3 LAMP = vec3(3.5, 5.0, -3.0), UP = vec3(0, 1, 0);
const float LENS = 1.1, FAR = 40.0;
const int CORE_STEPS = 52, SHAFT_STEPS = 16;

float time;
vec3 glow;

// How open the shell is in a direction: each face of a cube has one slit, which turns.
float opening(vec3 direction, float blur) {
    vec2 face = wkCubeMap(direction).xy;
    float across = (wkRotation(0.5 * time + 0.6) * face).y - 0.18;
    float gap = max(abs(across) - slit, max(abs(face.x), abs(face.y)) - 0.97 + 0.5 * blur);
    return wkEdge(gap, blur) * min(2.0 * slit / blur, 1.0);
}

// The fractal's light along a chord of the orb. Steps shorten where it is dense.
vec3 core(vec3 eye, vec3 direction, vec2 hits) {
    mat3 spin = wkRotation(0.3 * time, vec3(0.8, 0.6, 0.0));
    float fold = 0.78 + 0.13 * sin(0.17 * time), t = hits.x;
    vec3 light = vec3(0.0);
    for (int i = 0; i < CORE_STEPS && t < hits.y; i++) {
        vec3 p = eye + t * direction;
        float density = wkInversionFractal(spin * p, 6, fold), inward = max(1.0 - dot(p, p), 0.0);
        float stride = wkDensityStep(1.5 * density - 1.0, 0.03, 0.046);
        light += (90.0 * glow + 60.0 * density * density) * (density * density * inward * inward * stride * exp(1.2 * (hits.x - t)));
        t += stride;
    }
    return light;
}

vec3 drawOrb(vec3 eye, vec3 direction, vec2 hits, float pixel) {
    vec3 near = eye + hits.x * direction, far = eye + hits.y * direction;
    float facing = max(-dot(near, direction), 0.02);
    vec2 solid = 1.0 - vec2(opening(near, 2.0 * pixel * hits.x / facing), opening(far, 2.0 * pixel * hits.y / facing));
    vec3 walls = wkCutOut(hits, solid), inside = core(eye, direction, hits);

    vec3 toLamp = normalize(LAMP - near);
    float mirror = wkFresnel(near, -direction, 0.04);
    vec3 glass = 0.3 * (1.0 - mirror) * (inside + 0.1 * glow * (1.0 - solid.y));
    glass += mirror * (1.2 * wkSpecular(near, toLamp, -direction, 0.06) + (0.04 + 0.3 * glow) * (0.55 + 0.45 * near.y));
    return walls.x * glass + walls.y * (inside + 1.3 * glow) + walls.z * (inside + 0.7 * glow);
}

vec3 drawFloor(vec3 p, vec3 direction, float checker, float blur) {
    vec3 toLamp = normalize(LAMP - p);
    float lamp = wkAttenuation(distance(LAMP, p), 5.0) * wkSphereShadow(p, toLamp, ORB, 0.2);
    float ambient = 1.0 - wkSphereOcclusion(p, UP, ORB);
    float spill = opening(p, 0.03 + blur) * wkDiffuse(UP, normalize(-p)) * wkAttenuation(length(p), 1.5);
    vec3 light = glow * (0.2 * lamp * wkDiffuse(UP, toLamp) + 0.015) * ambient;
    return light * mix(0.06, 1.0, checker) + glow * 2.5 * spill * mix(0.5, 1.0, checker)
        + 0.015 * lamp * wkSpecular(UP, toLamp, -direction, 0.3);
}

// The light that escapes the slits and is scattered by the air, between two distances.
float mist(vec3 eye, vec3 direction, float from, float to) {
    WkShaft shaft = wkShaft(eye, direction, from, to, ORB.xyz);
    float lit = 0.0, blur = 0.03 + 2.0 * shaft.sweep / float(SHAFT_STEPS);
    for (int i = 0; i < SHAFT_STEPS; i++) {
        vec3 outward = wkShaftDirection(shaft, (float(i) + 0.5) / float(SHAFT_STEPS));
        // A shaft that swept over the camera would veil the whole picture, so it fades as it nears.
        lit += opening(outward, blur) * (1.3 - 1.2 * smoothstep(0.45, 0.9, dot(outward, normalize(eye))));
    }
    return shaft.glow * lit / float(SHAFT_STEPS);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    time = speed * iTime + 100.0 * wkRandom(0, seed).x;
    glow = wkPalette(hue + hueSpeed * iTime);
    glow = glow * glow + 0.015;
    glow *= pow(0.22 / wkLuminance(glow), 0.4); // Yellow and green would otherwise far outshine blue.
    float around = 0.15 * time + radians(cameraBearing), level = 3.3 * cos(radians(cameraPitch));
    vec3 eye = vec3(level * sin(around), 0.45 + 3.3 * sin(radians(cameraPitch)), -level * cos(around));
    vec3 direction = wkCameraRay(wkLookAt(eye, vec3(0.0, -0.08, 0.0), 0.0), LENS, fragCoord, iResolution.xy);
    float pixel = 1.0 / (LENS * min(iResolution.x, iResolution.y));

    float toFloor = min(wkHitPlane(eye, direction, -UP, UP), FAR);
    vec3 ground = eye + toFloor * direction;
    float checker = wkChecker(0.8 * ground.xz + vec2(0.0, mod(0.3 * time, 2.0)));
    float cloud = smoothstep(0.35, 0.95, wkSkyDome(direction, seed, 5, 0.06 * time));
    vec3 light = glow * (0.002 + 0.7 * cloud * max(direction.y, 0.0));
    light = mix(light, drawFloor(ground, direction, checker, 3.0 * pixel * toFloor), smoothstep(0.0, 1.0, 1.0 - toFloor / FAR));

    // The outline is smoothed by how near the ray passes, so rays just outside it are shaded too.
    float edge = pixel * length(eye), outline = wkEdge(length(cross(eye, direction)) - ORB.w + 0.5 * edge, edge);
    vec2 hits = wkHitSphere(eye, direction, ORB);
    if (outline > 0.0) light = mix(light, drawOrb(eye, direction, hits, pixel), outline);
    float abreast = min(min(hits.x, toFloor), -dot(eye, direction));
    light += shafts * glow * (mist(eye, direction, 0.0, abreast) + (1.0 - outline) * mist(eye, direction, abreast, toFloor));

    light *= wkVignette(fragCoord / iResolution.xy, 0.4);
    fragColor = vec4(wkDither(wkToSrgb(wkToneMap(1.5 * light)), fragCoord), 1.0);
}
