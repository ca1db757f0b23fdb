// The open sea under a low sun: summed waves, a scattering atmosphere and lit volumetric cumulus.
#include <welkin/atmosphere.glsl>
#include <welkin/noise.glsl>
#include <welkin/volume.glsl>
#include <welkin/waves.glsl>
#include <welkin/camera.glsl>
#include <welkin/colour.glsl>

uniform float sunHeight = 3.0; // [-2, 90] The sun's height above the horizon, in degrees.
uniform float sunBearing = 14.0; // [-180, 180] The sun's bearing, in degrees clockwise from north.
uniform float cover = 0.4; // [0, 1] How much of the sky is cloud.
uniform float wind = 6.0; // [0, 20] The wind in metres a second, which raises the waves and drives the clouds.
uniform float haze = 1.0; // [0.2, 5] How dusty the air is.
uniform float exposure = 0.0; // [-3, 3] Brightens the picture, in stops.
uniform float cameraHeight = 2.6; // [0.5, 500] The camera's height above the tallest waves, in metres.
uniform float cameraBearing = 0.0; // [-360, 360] Where it faces, in degrees clockwise from north.
uniform float cameraPitch = 7.407; // [-90, 90] How far it is tilted up, in degrees.
uniform float cameraFov = 55.517; // [5, 140] How much it sees across the picture's shorter side, in degrees.
uniform int seed = 15; // [0, 9999] Picks other clouds and waves.

const float SUN_RADIUS = 0.009; // In radians: twice life size, as a painter would have it.

// The sky is measured in kilometres.
const float CLOUD_BASE = 1.1, CLOUD_TOP = 4.6, CLOUD_FAR = 80.0, PUFF_FAR = 4.5, CIRRUS_HEIGHT = 9.0;
const float EXTINCTION = 24.0; // Of solid cloud, per kilometre.
const vec2 LANE = vec2(0.2419, 0.9703); // A bearing of 14°.
const float LANE_START = 12.35, LANE_END = 42.3, LANE_WIDTH = 2.41;
const int CLOUD_STEPS = 240, SHADOW_STEPS = 5;

// The sea is measured in metres.
const vec3 DEEP_WATER = vec3(0.008, 0.04, 0.075), THIN_WATER = vec3(0.03, 0.3, 0.27), FOAM = vec3(0.97, 1.0, 0.94);

// What follows from the parameters alone. prepare() works it out.
vec3 toSun, sunlight, skylight; // The light is that at sea level.
float plenty;                   // Added to the weather, to make more cloud or less.
float overcast;                 // From 0 to 1, as the last gaps in the cloud close.
vec3 gloom;                     // The grey light under such cloud.
float wavelength, steepness, crestHeight, eyeHeight;

void prepare() {
    toSun = wkDirection(sunBearing, sunHeight);
    vec2 sunward = wkDirection(sunBearing, 0.0).xz;
    sunlight = wkSunlight(toSun, 0.0, haze);
    skylight = wkAtmosphere(vec3(0.8 * sunward.y, 0.6, -0.8 * sunward.x), toSun, haze);
    plenty = mix(-0.7, 1.0, cover) - 0.6 * wkRamp(0.1, 0.0, cover);
    overcast = smoothstep(0.5, 1.0, cover);
    gloom = vec3(0.92, 1.0, 1.13) * wkLuminance(0.8 * skylight + 0.15 * max(toSun.y, 0.0) * sunlight);
    skylight = mix(skylight + 0.05 * cover * cover * max(toSun.y, 0.0) * sunlight, gloom, overcast); // Cloud whitens it.
    wavelength = 7.0 + 0.25 * wind * wind;
    steepness = 0.01 + 0.013 * sqrt(max(wind, 0.0));
    crestHeight = 0.7 * steepness * wavelength;
    eyeHeight = max(cameraHeight, 0.1) + 1.5 * crestHeight;
}

// The light that the air itself sends from a direction. Under an overcast, no sun reaches it.
vec3 airlight(vec3 direction) { return mix(wkAtmosphere(direction, toSun, haze), 1.25 * gloom, overcast); }

bool mirrored = false; // Whether the ray has bounced off the sea, which blurs small things away.

float altitude(vec3 p) { return p.y + dot(p.xz, p.xz) * (0.5 / WK_EARTH_RADIUS); }

// How far a rising ray goes to reach a height above the round Earth.
float reach(float rise, float height) {
    return 2.0 * height / (rise + sqrt(rise * rise + 2.0 * height / WK_EARTH_RADIUS));
}

// Roughly how far p is inside a smooth mound of cloud with a flat base.
float mound(vec3 p) {
    float height = altitude(p) - CLOUD_BASE;
    vec2 place = p.xz + vec2(0.0, 0.002 * wind * iTime);
    float weather = 0.55 * wkSimplex(0.13 * place, seed) + 0.45 * wkSimplex(0.37 * place, seed + 1);
    // For the picture's sake, no tower stands overhead, or in one far lane that the default view looks down.
    float clearing = 0.6 * wkAttenuation(distance(p.xz, LANE * clamp(dot(p.xz, LANE), LANE_START, LANE_END)), LANE_WIDTH);
    weather -= (1.0 - overcast) * (clearing + 0.55 * wkAttenuation(length(p.xz), 3.0));
    float depth = 1.7 * (weather + plenty + 0.3 * overcast) - 0.4 * height - 0.05 * height * height;
    // Small clouds fill the sky between the towers, as far off as they can be told apart.
    float far = dot(p.xz, p.xz) / (PUFF_FAR * PUFF_FAR);
    if (far < 1.0 && height < 1.0 && !mirrored) {
        float puff = 0.55 * (wkSimplex(0.8 * place, seed + 11) + plenty) - 0.08 - 0.5 * clearing - 0.45 * height - 0.55 * far - 0.4 * far * far;
        depth = max(depth, min(puff, 2.0 * puff + 0.12));
    }
    height -= 0.25 * overcast * (0.6 - weather); // An unbroken layer sags where it is heavy.
    return min(depth, min(0.05 + 3.5 * height, CLOUD_TOP - CLOUD_BASE - 0.5 - height));
}

// The same with billows, which are only worked out where they could matter.
float cloudDepth(vec3 p, int octaves) {
    float depth = mound(p);
    if (depth < -0.45) return depth + 0.3;
    p.z += 0.002 * wind * iTime;
    return depth + 0.95 * (wkGridNoise(2.3 * p, seed, octaves, 0.3, 0.02 * iTime) - 0.5);
}

float cloudDensity(float depth, float blur) { return EXTINCTION * smoothstep(0.0, blur, depth); }

// The optical depth of the cloud between p, which is inside one, and the sun.
float cloudShade(vec3 p) {
    float depth = 0.0, stride = 0.04;
    for (int i = 0; i < SHADOW_STEPS; i++) {
        depth += stride * cloudDensity(cloudDepth(p + 0.5 * stride * toSun, 6 - i), 0.1 + 0.5 * stride);
        p += stride * toSun;
        stride *= 2.4;
    }
    return depth;
}

// How much sun reaches the sea, judged from the mounds in its way.
float sunshine() {
    float depth = -1.0;
    for (float i = 1.0; i <= 7.0; i++) depth = max(depth, mound(toSun * reach(max(toSun.y, 0.0), CLOUD_BASE + i * (0.04 + 0.045 * i))));
    return (1.0 - overcast * overcast) * (1.0 - smoothstep(-0.1, 0.2, depth));
}

// The cumulus along a rising ray, veiled by the air in front of it, whose light is `air`.
// `blur` is the ray's width in radians.
vec4 cumulus(vec3 direction, vec3 air, float blur, float jitter) {
    float cosine = dot(direction, toSun);
    float lining = WK_PI * mix(wkPhase(cosine, 0.8), wkPhase(cosine, -0.2), 0.4), glow = WK_PI * wkPhase(cosine, 0.3);
    vec3 sunLow = wkSunlight(toSun, 0.5 * CLOUD_BASE, haze), sunHigh = wkSunlight(toSun, CLOUD_TOP, haze);

    int octaves = mirrored ? 4 : 7;
    vec4 seen = vec4(0.0);
    float t = reach(direction.y, CLOUD_BASE - 0.2), end = min(reach(direction.y, CLOUD_TOP), CLOUD_FAR);
    t += jitter * (0.01 + 0.002 * t);
    for (int i = 0; i < CLOUD_STEPS && t < end && !wkOpaque(seen); i++) {
        vec3 p = t * direction;
        float depth = cloudDepth(p, octaves), finest = 0.01 + t * (0.0009 + blur);
        float stride = wkDensityStep(depth, finest * (1.0 + 2.0 * seen.a), 0.55 + 0.015 * t);
        if (depth > 0.0) {
            float shade = cloudShade(p), up = wkRamp(CLOUD_BASE, CLOUD_TOP, altitude(p));
            // Light scattered once makes the silver lining; scattered often, it sinks deeper.
            float sunlit = lining * exp(-shade) + 0.9 * glow * exp(-0.25 * shade) + 0.24 / (1.0 + 0.25 * shade);
            float open = wkDensityLight(depth + 0.1, cloudDepth(p + vec3(0.0, 0.1, 0.0), 5), 0.3);
            vec3 light = mix(sunLow, sunHigh, up) * sunlit + skylight * (0.4 + 0.7 * open + 0.6 * up);
            // An overcast is lit from above, through all its thickness, so its hollows are brightest.
            light = mix(light, gloom * (0.45 + 2.6 * wkRamp(CLOUD_BASE - 0.15, CLOUD_BASE + 0.6, altitude(p))), overcast * mix(0.97 * overcast, 0.95, wkRamp(0.0, 8.0, shade)));
            vec3 through = exp(-t * vec3(0.016, 0.02, 0.027) * (0.7 + 0.3 * haze)) * smoothstep(0.0, 30.0, CLOUD_FAR - t);
            seen = wkComposite(seen, mix(air, light, through), stride * cloudDensity(depth, 0.035 + 2.0 * finest));
        }
        t += stride;
    }
    return wkOpaque(seen) ? seen / seen.a : seen;
}

// A sheet of high ice cloud, combed out by the wind.
vec4 cirrus(vec3 direction) {
    float t = reach(direction.y, CIRRUS_HEIGHT);
    vec2 p = wkRotation(0.9) * (t * direction.xz + vec2(0.0, 0.003 * wind * iTime));
    float banks = wkFbm(0.035 * p, seed + 2, wkOctaves(3));
    float strands = wkFbm(p * vec2(0.07, 0.3) + 1.3 * banks, seed + 3, wkOctaves(6, 0.62, 2.0));
    float depth = 0.6 * sqrt(max(cover, 0.0)) * smoothstep(-0.1, 1.0, banks + 0.8 * strands) * exp(-0.018 * t);
    vec3 light = wkSunlight(toSun, 0.5 * CIRRUS_HEIGHT, haze) * (0.35 + 1.5 * wkPhase(dot(direction, toSun), 0.6));
    return wkComposite(vec4(0.0), light + skylight, (1.0 - overcast) * depth);
}

// The sky's light, and in alpha the share of the sun that would show there. `clarity` is how clearly the
// clouds show: a rough sea smears them away.
vec4 sky(vec3 direction, float blur, float clarity, float jitter) {
    vec3 air = airlight(direction);
    vec4 low = clarity * cumulus(direction, air, blur, jitter), high = vec4(0.0);
    if (low.a < 1.0) high = cirrus(direction);
    vec3 beyond = high.rgb + (1.0 - high.a) * air;
    return vec4(low.rgb + (1.0 - low.a) * beyond, (1.0 - low.a) * (1.0 - high.a));
}

WkSea waves(vec3 direction, float t, int count, float pixel) {
    float blur = pixel * t * inversesqrt(0.002 - direction.y);
    return wkSea(t * direction.xz, seed, count, wavelength, steepness, blur, iTime);
}

// How far a falling ray goes to meet the larger waves, and how fast it closes on them there.
float meetSea(vec3 direction, float pixel, out float closing) {
    float t = (eyeHeight - crestHeight) / -direction.y;
    for (int i = 0; i < 96; i++) {
        WkSea sea = waves(direction, t, 14, pixel);
        float gap = eyeHeight + t * direction.y - sea.height;
        closing = dot(sea.slope, direction.xz) - direction.y;
        if (abs(gap) < 0.1 * pixel * t) break;
        t += gap / (2.8 * steepness - direction.y);
    }
    return t;
}

// Of the waves too small to draw, mostly the faces turned to the eye are seen.
vec3 seenNormal(WkSea sea, vec3 direction) {
    vec3 normal = normalize(vec3(-sea.slope.x, 1.0, -sea.slope.y));
    float facing = -dot(normal, direction);
    return normalize(normal - 0.5 * direction * (length(vec2(facing, sea.roughness + 0.03)) - facing));
}

// How much of the water is foam: solid on the tallest crests, and thinning to lace below them.
float whitecap(vec2 p, float height, float blur) {
    float breaking = 0.03 * wind + height / crestHeight - 0.75;
    if (wind <= 6.0 || breaking < -0.5) return 0.0;
    breaking += 0.8 * wkFbm(p * (12.0 / wavelength), seed, wkOctaves(3, 0.7, 2.3));
    float lace = mix(wkTurbulence(p * vec2(1.3, 0.7), seed, wkOctaves(4, 0.75, 2.3)), 0.33, wkRamp(0.02, 0.4, blur));
    return wkRamp(6.0, 12.0, wind) * smoothstep(0.0, 0.55, breaking + 0.35 - 1.5 * lace) * wkRamp(-0.1, 0.25, breaking);
}

// The sun's glitter, foam, and the light from inside the water; then `direction` bounces, and `mirror`
// and `clarity` say how much of the sky shows in it.
vec3 water(inout vec3 direction, float pixel, out float mirror, out float clarity) {
    direction.y = min(direction.y, -1e-4);
    float closing, t = meetSea(direction, pixel, closing);
    // On the back of a wave, a pixel covers far more water than on the level.
    pixel *= clamp(-direction.y / max(closing, 1e-4), 1.0, 8.0);
    WkSea sea = waves(direction, t, 48, pixel);
    float roughness = length(vec2(sea.roughness, 0.02));
    vec3 sun = sunlight * sunshine(), normal = normalize(vec3(-sea.slope.x, 1.0, -sea.slope.y));
    vec3 glitter = 0.3 * sun * wkFresnel(normalize(toSun - direction), -direction, 0.02) * wkSpecular(normal, toSun, -direction, roughness);

    mirror = wkFresnel(seenNormal(sea, direction), -direction, 0.035);
    float crest = smoothstep(-0.5, 1.2, sea.height / crestHeight) * max(dot(sea.slope, direction.xz) + 0.1, 0.0);
    vec3 within = DEEP_WATER * (2.5 * skylight + 0.6 * sun * max(toSun.y, 0.0)) + THIN_WATER * crest * (skylight + 0.5 * sun);

    // Foam scatters light deep inside itself, so it gathers the whole sky's, clouds and all, and some sun on every side.
    float foam = whitecap(t * direction.xz, sea.height, pixel * t);
    // The sky's blue and a low sun's red would mix to mauve, but water takes red out of both on the way.
    vec3 white = FOAM * (3.8 * mix(skylight, vec3(wkLuminance(skylight)), 0.85) + mix(sun, vec3(wkLuminance(sun)), 0.3) * (0.06 + 0.5 * wkDiffuse(normal, toSun)));
    mirror *= 1.0 - foam;
    within = mix(within, white, foam);
    glitter *= 1.0 - foam;

    // One ray stands for a whole pixel of ripples, so it bounces off a smoother sea, or it would sparkle.
    direction = reflect(direction, seenNormal(waves(direction, t, 42, 1.5 * pixel), direction));
    float rough = wkRamp(6.0, 16.0, wind);
    clarity = mix(0.55, 0.15, wkRamp(2.0, 4.2, sea.roughness / steepness)) * mix(1.0, 0.25, max(rough, smoothstep(0.25, 0.5, direction.y)));
    // Nor can a rough sea mirror the thin bright line of the horizon, which would draw contours on the waves.
    direction = normalize(vec3(direction.x, length(vec2(direction.y, mix(0.2, 0.9, rough) * sea.roughness)), direction.z));
    return glitter + (1.0 - mirror) * within;
}

// The linear light that reaches the camera. The sun has its true energy unless this is for a screen.
vec3 radiance(WkView view, bool forScreen, float jitter) {
    prepare();
    vec3 direction = view.direction;
    float pixel = view.pixel, mirror = 1.0, clarity = 1.0, rise = direction.y;
    vec3 sun = (1.0 - overcast) * sunlight * (forScreen ? wkSunGlare(direction, toSun, SUN_RADIUS, pixel) : wkSunDisc(view, toSun, SUN_RADIUS));
    // Where coarse pixels have spread the sun, a first ray finds the clouds in front of its true place.
    float spread = forScreen || sun.r <= 0.0 ? 0.0 : wkDiscSpread(view, SUN_RADIUS);
    float blur = forScreen ? pixel : min(pixel, 0.012); // A very wide ray steps past the clouds' bright rims, and loses their light.
    vec3 light = vec3(0.0), spreadSun = vec3(0.0);
    for (int ray = spread > 0.0 ? 0 : 1; ray < 2; ray++) {
        if (ray == 1 && rise < 0.0) {
            light = water(direction, pixel, mirror, clarity);
            mirrored = true;
        }
        vec4 seen = sky(ray == 0 ? toSun : direction, ray == 0 ? 0.0 : mirrored ? 0.03 : blur, clarity, ray == 0 ? 0.5 : jitter);
        if (ray == 0) spreadSun = spread * seen.a * smoothstep(-SUN_RADIUS, SUN_RADIUS, toSun.y) * sun;
        else light += mirror * seen.rgb + (mirrored ? 0.0 : (1.0 - spread) * seen.a) * sun;
    }
    // Far water fades into the air, which also smooths the horizon.
    float below = -rise / (0.6 * pixel + 0.0005 * max(haze, 0.0));
    if (below > 0.0 && below < 8.0) light = mix(light, airlight(view.direction), 0.6 * exp(-below));
    return light + spreadSun;
}

// Light as a screen should show it.
vec3 develop(vec3 light, float vignette, vec2 fragCoord) {
    light *= exp2(exposure) * wkAdaptation(wkLuminance(skylight)) * vignette;
    return wkDither(wkToSrgb(wkToneMap(light)), fragCoord);
}

uniform bool wkClamped; // Whether the picture holds only 0 to 1, as a PNG does and an EXR does not.

void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 origin, in vec3 direction) {
    WkView view = wkPanoramaView(direction);
    // A screen's picture is the same in a host that does not say which projection it draws.
    if (wkClamped) view.pixel = max(length(dFdy(view.direction)), 1e-6);
    vec3 light = radiance(view, wkClamped, wkJitter(fragCoord));
    fragColor = vec4(wkClamped ? develop(light, 1.0, fragCoord) : exp2(exposure) * light, 1.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    WkView view = wkView(cameraBearing, cameraPitch, cameraFov, fragCoord, iResolution.xy);
    vec3 light = radiance(view, true, wkJitter(fragCoord));
    fragColor = vec4(develop(light, wkVignette(fragCoord / iResolution.xy, 0.3), fragCoord), 1.0);
}
