// A flight up an alpine lake: ridged FBM terrain with snow, forest, soft shadows, mist and haze.
#include <welkin/atmosphere.glsl>
#include <welkin/noise.glsl>
#include <welkin/clouds.glsl>
#include <welkin/volume.glsl>
#include <welkin/camera.glsl>
#include <welkin/ray.glsl>
#include <welkin/colour.glsl>

uniform float sunHeight = 6.0; // [1, 80] The sun's height above the horizon, in degrees.
uniform float sunBearing = -108.0; // [-180, 180] The sun's bearing, in degrees clockwise from north.
uniform float relief = 2.8; // [1, 3.5] The height of the tallest peaks, in kilometres.
uniform float snowLine = 0.7; // [0, 3.5] The height above which snow lies, in kilometres.
uniform float haze = 1.0; // [0.2, 5] How hazy the air is, and how misty the valleys.
uniform float speed = 0.05; // [0, 0.5] How fast the camera flies, in kilometres a second.
uniform float cameraHeight = 140.0; // [2, 5000] The camera's height above the lake, in metres.
uniform float cameraBearing = 24.37; // [-360, 360] Where it faces, in degrees clockwise from north.
uniform float cameraPitch = 2.43; // [-90, 90] How far it is tilted up, in degrees.
uniform float cameraFov = 38.05; // [5, 140] How much it sees across the picture's shorter side, in degrees.
uniform float steering = 1.0; // [0, 1] How much it also turns with the valley's bends; at 0 it holds its bearing.
uniform int seed = 0; // [0, 9999] Picks other mountains.

const float SUN_RADIUS = 0.006; // In radians.

// Lengths are in kilometres, and the lake is at height 0.
const float FAR = 45.0;
const int STEPS = 320, SHADOW_STEPS = 140, MARCH_OCTAVES = 8, SHADE_OCTAVES = 12;
const float TREE_HEIGHT = 0.026, TREE_SPACING = 0.011, TREE_LINE = 0.5, TREE_FAR = 5.0;
const int TREE_STEPS = 40;
const vec3 ROCK = vec3(0.17, 0.155, 0.14), FOREST = vec3(0.028, 0.05, 0.018), MEADOW = vec3(0.12, 0.11, 0.035);
const vec3 SNOW = vec3(0.85, 0.87, 0.9), LAKE = vec3(0.01, 0.07, 0.08), SHINGLE = vec3(0.26, 0.24, 0.2);

vec3 toSun, skylight;
vec2 sunward; // Along the ground.
float pixel; // In radians.

float valley(float z) { return 4.0 * wkPath(1.5 * z, seed).x; }

struct Ridges { vec2 p; float sum, weight, width; };

// A ridged sum in which each octave grows on the crests of the last, so that spurs branch from
// ridges and hollows stay smooth (Ken Musgrave). Octaves finer than `blur` fade out.
void addOctaves(inout Ridges r, int from, int to, float blur) {
    for (int i = from; i < to; i++) {
        float ridge = 1.0 - abs(wkPerlin(r.p, seed + i));
        r.sum += r.weight * (ridge * ridge - 0.55) * wkRamp(2.0 * blur, 6.0 * blur, r.width);
        r.weight *= i < 4 ? 0.3 + 0.24 * ridge : 0.48;
        r.p = 2.03 * wkRotation(0.65) * r.p + 0.37;
        r.width /= 2.03;
    }
}

// The height of the land. Octaves are added in fixed groups, which the compiler can unroll.
float ground(vec2 place, int octaves, float blur) {
    float aside = abs(place.x - valley(place.y)), bank = 1.0 - wkAttenuation(aside, 2.0);
    Ridges r = Ridges(place / 6.5, 0.0, 1.0, 6.5);
    addOctaves(r, 0, 4, blur);
    if (octaves > 4 && r.width > 2.0 * blur) {
        addOctaves(r, 4, 6, blur);
        if (octaves > 6 && r.width > 2.0 * blur) {
            addOctaves(r, 6, 8, blur);
            if (octaves > 8 && r.width > 2.0 * blur) addOctaves(r, 8, 12, blur);
        }
    }
    // The valley, under the camera's path, is always below the water.
    return relief * (0.44 * bank + r.sum * (0.04 + 0.56 * bank) - 0.055);
}

// How far a ray goes to the ground. A crest that it only just misses is noted in `graze`, as a
// distance and a share of the pixel, so that skylines can be smoothed. `low` is the stretch
// of the ray that might meet a tree.
float march(vec3 origin, vec3 direction, float end, out vec2 graze, out vec2 low) {
    float t = 0.002, lastT = 0.0, lastGap = 0.0, nearest = 1.0, nearestAt = 0.0;
    graze = vec2(0.0);
    low = vec2(WK_MISS, 0.0);
    for (int i = 0; i < STEPS; i++) {
        vec3 p = origin + t * direction;
        if (t > end || p.y > relief && direction.y >= 0.0) return WK_MISS;
        // Far above the ground, its fine octaves cannot matter.
        int octaves = lastGap > 0.08 * relief ? 4 : lastGap > 0.025 * relief ? 6 : MARCH_OCTAVES;
        float gap = p.y - ground(p.xz, octaves, pixel * t), pixels = gap / (2.2 * pixel * t);
        if (gap < 1.3 * TREE_HEIGHT && gap < p.y + 0.01 && p.y < TREE_LINE && t < TREE_FAR) low = vec2(min(low.x, t - TREE_SPACING), t + TREE_SPACING);
        if (pixels < 0.05) return t + (t - lastT) * clamp(gap / max(lastGap - gap, 1e-6), -1.0, 2.0);
        lastT = t;
        lastGap = gap;
        if (pixels < nearest) {
            nearest = pixels;
            nearestAt = t / (1.0 + 5.0 * pixel);
        } else if (pixels > 1.0 && 1.0 - nearest > graze.y) {
            graze = vec2(nearestAt, 1.0 - nearest);
        }
        t += 0.42 * gap + 0.7 * pixel * t;
    }
    return t;
}

// How thickly trees grow, from 0 to 1: not on the shore, in clearings, or high up.
float woods(vec3 p) {
    return wkRamp(0.002, 0.008, p.y) * wkRamp(TREE_LINE - 0.08, 0.12, p.y + 0.25 * wkPerlin(4.0 * p.xz, seed + 20));
}

// The trees in one pixel: how far they face the sun, how pale they are, and how much of it they hide.
struct Firs { float sunny, pale, distance, share; };

// The firs along a stretch of a ray. Each cell of a grid may hold one.
Firs firs(vec3 origin, vec3 direction, vec2 stretch) {
    const float TAPER = 0.19;
    vec2 heading = direction.xz + 1e-7, ahead = step(0.0, heading);
    float level = length(heading), lean = clamp(TAPER * direction.y / level, -0.99, 0.99);
    vec4 seen = vec4(0.0);
    float t = max(stretch.x, 0.0);
    for (int i = 0; i < TREE_STEPS && t < stretch.y && !wkOpaque(seen); i++) {
        vec2 cell = floor((origin.xz + t * heading) / TREE_SPACING);
        vec4 chance = wkRandom(ivec2(cell), seed);
        float tall = TREE_HEIGHT * (0.45 + 0.55 * chance.z), blur = pixel * t + 1e-5;
        vec2 trunk = TREE_SPACING * (cell + 0.5) + (TREE_SPACING - 1.8 * TAPER * tall) * (chance.xy - 0.5);
        float foot = ground(trunk, MARCH_OCTAVES, blur), gap = origin.y + t * direction.y - foot;

        // A fir is a cone, cut into tiers of boughs. Look at it where the ray is deepest in the cone.
        float abreast = dot(trunk - origin.xz, heading) / (level * level), aside = distance(origin.xz + abreast * heading, trunk);
        float at = abreast - aside * lean * inversesqrt(1.0 - lean * lean) / level;
        if (direction.y < -0.5) at = min(at, (foot - origin.y) / direction.y);
        vec3 p = origin + at * direction - vec3(trunk.x, foot, trunk.y);
        float up = p.y / tall, across = length(p.xz) / tall;
        float tiers = sin(48.0 * up + 70.0 * across + 9.0 * chance.x) * wkRamp(0.07 * tall, 0.02 * tall, blur);
        float share = wkRamp(0.7 * blur, -0.7 * blur, tall * (across - TAPER * (1.0 - up) * (0.85 + 0.15 * tiers)));
        if (share > 0.0 && at > 0.0 && at < stretch.y && chance.w < 0.8 * woods(vec3(trunk.x, foot, trunk.y))) {
            share *= wkRamp(TREE_FAR, 0.7 * TREE_FAR, at) * wkRamp(0.7 * TREE_SPACING, 0.3 * TREE_SPACING, blur);
            float sunny = dot(p.xz / (TAPER * tall * max(1.0 - up, 0.1)) - 0.6 * heading, sunward);
            float pale = (0.25 + 1.5 * clamp(up, 0.0, 1.0)) * (0.6 + 0.8 * chance.y) * (1.0 + 0.25 * tiers);
            seen += vec4(smoothstep(-0.8, 1.0, sunny), pale, at, 1.0) * (share * (1.0 - seen.a));
        }
        vec2 exits = (TREE_SPACING * (cell + ahead) - origin.xz) / heading;
        t = max(min(exits.x, exits.y), t + max(0.6 * (gap - TREE_HEIGHT), 0.0)) + 1e-4;
    }
    seen.xyz /= max(seen.a, 1e-6);
    return Firs(seen.x, seen.y, seen.z, seen.a);
}

float shadow(vec3 p, float blur) {
    const float GROWTH = 0.025, NEAR = 0.4;
    float clear = 1.0, t = 0.02 + 2.0 * blur;
    for (int i = 0; i < SHADOW_STEPS && clear > -1.0; i++) {
        vec3 q = p + t * toSun;
        if (q.y > relief) break;
        // Far ground is smoothed to suit the longer steps, which would otherwise leave stripes.
        float gap = q.y - ground(q.xz, MARCH_OCTAVES, blur + 0.03 * t) + 0.006;
        clear = min(clear, 28.0 * gap / t);
        // Every ray stops at the same distances, or skips some. Steps of any length would ripple the shadow's edge.
        float skip = max(floor(min(0.5 * gap, 0.6) / (GROWTH * (t + NEAR))), 1.0);
        t = (t + NEAR) * exp(GROWTH * skip) - NEAR;
    }
    return smoothstep(-1.0, 1.0, clear);
}

// The light from the ground at p, and from the firs that stand on it.
vec3 surface(vec3 p, vec3 direction, float blur, Firs wood) {
    // A pixel covers a long strip of ground. The slope is measured along it and towards the eye, so
    // that a crest shows its near side.
    vec2 back = -normalize(direction.xz + 1e-7), side = vec2(back.y, -back.x), span = max(blur, 5e-4) * vec2(3.0, 1.0);
    float here = ground(p.xz, SHADE_OCTAVES, blur);
    vec2 fall = (here - vec2(ground(p.xz + span.x * back, SHADE_OCTAVES, blur), ground(p.xz + span.y * side, SHADE_OCTAVES, blur))) / span;
    vec3 normal = normalize(vec3(fall.x * back + fall.y * side, 1.0)).xzy;
    float hollow = smoothstep(-0.04, 0.03, here - ground(p.xz, 4, blur));
    float patches = wkFbm(1.3 * p.xz, seed, wkOctaves(6, 0.65, 2.1));

    vec3 colour = ROCK * (0.9 + 0.5 * patches + 0.2 * wkValue(vec3(5.0, 16.0, 5.0) * p + 4.0 * patches, seed));
    float growth = smoothstep(0.52, 0.7, normal.y - 0.35 * p.y + 0.25 * patches + 0.12);
    float grain = 0.6 * wkValue(60.0 * p, seed) * wkRamp(0.012, 0.006, blur) + 0.5 * wkValue(330.0 * p, seed) * wkRamp(0.003, 0.001, blur);
    vec3 plants = mix(MEADOW, 0.7 * FOREST, smoothstep(0.0, 0.8, woods(p))) * (1.0 + 0.6 * grain);
    colour = mix(colour, plants, growth);
    colour = mix(colour, SHINGLE * (1.0 + grain), wkRamp(0.003 + blur, 0.0, p.y + 0.002 * grain) * wkAttenuation(blur, 0.003));
    float cold = smoothstep(-0.35, 0.5, p.y - snowLine + 0.4 * patches);
    colour = mix(colour, SNOW, smoothstep(-0.04, 0.12, normal.y + 0.15 * (0.5 - hollow) - mix(1.15, 0.33, cold)));

    vec3 sun = wkSunlight(toSun, 0.0, 3.0 * haze);
    float lit = mix(wkDiffuse(normal, toSun), 0.35 * wood.sunny, wood.share);
    colour = mix(colour, wood.pale * mix(1.7 * FOREST, SNOW, 0.12 * smoothstep(0.3, 1.0, cold)), wood.share);
    normal = mix(normal, vec3(0.0, 0.8 + 0.2 * wood.sunny, 0.0), wood.share);
    if (lit > 0.0) lit *= shadow(vec3(p.x, ground(p.xz, MARCH_OCTAVES, blur), p.z), blur);
    // Shadows are filled by the sky, and by sunlight off the slopes opposite.
    vec3 fill = skylight * (0.5 + 3.0 * normal.y * normal.y) + 0.4 * sun * wkDiffuse(normal, normalize(vec3(-sunward.x, 0.1, -sunward.y)));
    return colour * (1.6 * sun * lit + (0.4 + 0.6 * hollow) * fill);
}

// What is left of a colour after haze, which is even, and mist, which lies low.
vec3 veil(vec3 colour, vec3 origin, vec3 direction, float t) {
    const float MIST_HEIGHT = 0.16;
    vec3 air = wkAtmosphere(normalize(vec3(direction.x, 0.13, direction.z)), toSun, haze);
    float banks = 1.0 + 0.95 * wkPerlin(0.5 * (origin + t * direction).xz + 0.01 * iTime, seed);
    float mist = wkFogDepth(0.0, t, 0.03 * max(haze, 0.0) * banks * exp(-origin.y / MIST_HEIGHT), -direction.y / MIST_HEIGHT);
    colour = mix(air, colour, exp(-t * vec3(0.014, 0.021, 0.036) * (0.5 + 0.5 * haze)) * smoothstep(0.0, 10.0, FAR - t));
    return mix(1.2 * air + skylight, colour, exp(-mist));
}

vec3 sky(WkView view, bool forScreen) {
    vec3 direction = view.direction;
    float cosine = dot(direction, toSun), cloud = wkSkyDome(direction * vec3(1.1, 1.6, 2.6), seed, 8, 0.004 * iTime);
    vec3 sun = wkSunlight(toSun, 0.0, 2.0 * haze);
    float disc = forScreen ? wkSunGlare(direction, toSun, SUN_RADIUS, pixel) : wkSunDisc(view, toSun, SUN_RADIUS);
    vec3 clear = wkAtmosphere(direction, toSun, haze) + disc * sun;
    return mix(clear, 1.5 * skylight + sun * (0.5 + wkPhase(cosine, 0.6)), 0.7 * smoothstep(0.48, 0.95, cloud));
}

// The light along a ray, if it meets no land before `end`, is `beyond`.
vec3 land(vec3 origin, vec3 direction, float end, vec3 beyond) {
    vec2 graze, low;
    float t = march(origin, direction, end, graze, low);
    Firs wood = firs(origin, direction, vec2(low.x, min(low.y, min(t, end))));
    // Each layer is a distance and a share of the pixel. Trees are shaded together with the ground that is
    // just behind them, and only need a layer of their own on a skyline.
    vec2 solid = vec2(t, t < WK_MISS), trees = vec2(wood.distance, wood.share);
    bool together = wood.share > 0.0 && (wood.share > 0.98 || t - wood.distance < 0.2);
    if (together) {
        solid = vec2(wood.distance, 1.0);
        graze.y = trees.y = 0.0;
    }
    vec3 light = beyond;
    // From back to front. Each pixel goes straight to its next layer, so its neighbours seldom wait.
    while (solid.y + graze.y + trees.y > 0.0) {
        vec2 hit;
        Firs among = wood;
        if (solid.y > 0.0) {
            hit = solid;
            solid.y = 0.0;
            among.share = together ? wood.share : 0.0;
        } else if (graze.y > 0.0) {
            hit = graze;
            graze.y = among.share = 0.0;
        } else {
            hit = trees;
            trees.y = 0.0;
            among.share = 1.0;
        }
        vec3 layer = veil(surface(origin + hit.x * direction, direction, pixel * hit.x, among), origin, direction, hit.x);
        // The brighter side counts for less, or tone mapping would make the edge of snow hard again.
        float weight = hit.y * wkLuminance(light + skylight);
        light = mix(light, layer, weight / (weight + (1.0 - hit.y) * wkLuminance(layer + skylight)));
    }
    return light;
}

// The linear light that reaches the camera. The sun has its true energy unless this is for a screen.
vec3 radiance(WkView view, bool forScreen) {
    toSun = wkDirection(sunBearing, sunHeight);
    sunward = wkDirection(sunBearing, 0.0).xz;
    skylight = wkAtmosphere(vec3(0.6 * sunward.y, 0.8, -0.6 * sunward.x), toSun, haze);
    pixel = view.pixel;
    vec3 eye = vec3(valley(speed * iTime), 0.001 * max(cameraHeight, 0.5), speed * iTime), direction = view.direction;

    // From back to front: the sky, the land mirrored in the lake, then the land itself.
    float toLake = min(wkHitPlane(eye, direction, vec3(0.0), vec3(0, 1, 0)), FAR);
    vec3 lake = eye + toLake * direction, mirrored = direction, normal = vec3(0, 1, 0);
    if (toLake < FAR) {
        vec3 ripple;
        wkSimplexGrad(vec3(lake.xz * vec2(50.0, 160.0), 0.4 * iTime), seed, ripple);
        normal.xz = 0.0013 * ripple.xy * wkAttenuation(toLake, 0.6);
        mirrored = reflect(direction, normalize(normal));
    }
    // For the picture's sake, the lake mirrors more than real water does, except when seen from above.
    float mirror = wkFresnel(normal, -direction, mix(0.4, 0.1, smoothstep(0.25, 0.8, -direction.y)));
    vec3 light = sky(toLake < FAR ? wkView(mirrored, pixel) : view, forScreen);
    for (int pass = toLake < FAR ? 0 : 1; pass < 2; pass++) {
        light = land(pass == 0 ? lake : eye, pass == 0 ? mirrored : direction, pass == 0 ? FAR : toLake, light);
        if (pass == 0) light = veil(mix(3.0 * LAKE * skylight, light, mirror), eye, direction, toLake);
    }
    return light;
}

// Light as a screen should show it.
vec3 develop(vec3 light, float vignette, vec2 fragCoord) {
    light *= 1.12 * wkAdaptation(wkLuminance(skylight)) * vignette;
    return wkDither(wkToSrgb(wkToneMap(light)), fragCoord);
}

// How far the valley ahead of the camera has turned from the default view, in degrees.
float bend() {
    const float LEAD = 3.0, FIRST_BEARING = 24.37;
    float z = speed * iTime;
    return degrees(atan(valley(z + LEAD) - valley(z), LEAD)) - FIRST_BEARING;
}

uniform bool wkClamped; // Whether the picture holds only 0 to 1, as a PNG does and an EXR does not.

void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 origin, in vec3 direction) {
    vec3 light = radiance(wkPanoramaView(direction), wkClamped);
    fragColor = vec4(wkClamped ? develop(light, 1.0, fragCoord) : light, 1.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 light = radiance(wkView(cameraBearing + steering * bend(), cameraPitch, cameraFov, fragCoord, iResolution.xy), true);
    fragColor = vec4(develop(light, wkVignette(fragCoord / iResolution.xy, 0.3), fragCoord), 1.0);
}
