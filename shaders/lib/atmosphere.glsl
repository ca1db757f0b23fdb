// The Earth's air: why the sky is blue and a sunset red.
//
// Air scatters blue most (Rayleigh), dust scatters every colour forwards (Mie), and ozone takes out
// orange. Heights are in kilometres, y is up, and light is linear: a white sheet facing the sun
// above the air would be 1. `haze` scales the dust: 1 is a clear day, 5 a murky one.
#ifndef WK_ATMOSPHERE_GLSL
#define WK_ATMOSPHERE_GLSL

#include <welkin/light.glsl>
#include <welkin/disc.glsl>

const float WK_EARTH_RADIUS = 6371.0;

// Each is the share of light lost in a kilometre at sea level.
const vec3 wk_rayleigh = vec3(5.8, 13.6, 33.1) * 1e-3;
const float wk_mie = 0.008;
const vec2 wk_thinning = vec2(8.0, 1.2); // The heights over which air and dust thin e-fold.

const vec3 wk_ozone = vec3(0.024, 0.028, 0.0013); // The whole layer's optical depth, straight up.

// The kilometres of sea-level air and dust between a height and space, looking up with this sine:
// a fit to Chapman's function. Below the horizontal it grows fast, and makes the Earth's shadow.
vec2 wk_airMass(float height, float rise) {
    const vec2 LEVEL = sqrt(0.5 * WK_PI * WK_EARTH_RADIUS / wk_thinning);
    vec2 x = LEVEL * max(rise, 0.0);
    float dip = 0.5 * WK_EARTH_RADIUS * wk_square(min(rise, 0.0)) - height;
    vec2 slant = LEVEL / (0.66 * x + sqrt(0.1156 * x * x + 1.0)) * (1.0 - 15.0 * min(rise, 0.0));
    return wk_thinning * slant * exp(min(dip * (1.0 / wk_thinning), 20.0));
}

vec3 wk_extinction(vec2 mass, float haze) {
    return wk_rayleigh * mass.x + 1.1 * wk_mie * max(haze, 0.0) * mass.y;
}

vec3 wk_sunlight(float rise, float height, float haze) {
    // The ozone is some 20 km up, and a sun that has set also crosses it on the way down.
    float slant = inversesqrt(wk_square(max(rise, 0.0)) + 0.006) * (1.0 + 0.6 * wkRamp(0.0, -0.04, rise));
    return exp(-wk_extinction(wk_airMass(height, rise), haze) - wk_ozone * slant);
}

// The sunlight that reaches a height. Range: [0, 1]. Cost: 120.
vec3 wkSunlight(vec3 toSun, float height, float haze) {
    return wk_sunlight(toSun.y, height, haze);
}

// Light on its second bounce, which comes from all round and was gathered high up. After sunset it
// fades, red first, to the faint glow that the night sky always has.
vec3 wk_bounced(float rise, float haze) {
    const vec3 SHARE = vec3(0.09, 0.135, 0.22), FADING = vec3(37, 36, 37), NIGHT = vec3(5e-4, 4e-4, 3e-4);
    float day = max(rise, 0.0);
    return SHARE * wk_sunlight(day, 20.0, haze) * sqrt(day + 0.2) * (exp(FADING * min(rise, 0.0)) + NIGHT);
}

// The light of a clear sky from sea level, without the sun's disc. Below the horizon it is that of
// the horizon. Range: above 0; about 0.05 overhead, and up to 3 beside a low sun. Cost: 3,000.
vec3 wkAtmosphere(vec3 direction, vec3 toSun, float haze) {
    const int STEPS = 12;
    const float TOP = 50.0;
    haze = max(haze, 0.0);
    float rise = max(direction.y, 0.0), cosine = dot(direction, toSun);
    float lift = WK_EARTH_RADIUS * rise, reach = sqrt(lift * lift + 2.0 * WK_EARTH_RADIUS * TOP) - lift;
    vec3 airTurn = wk_rayleigh * (3.0 / 16.0) * (1.0 + cosine * cosine);
    float dustTurn = wk_mie * haze * WK_PI * mix(wkPhase(cosine, 0.55), wkPhase(cosine, 0.88), 0.3);
    vec3 bounced = wk_bounced(toSun.y, haze);

    vec3 light = vec3(0.0), through = vec3(1.0);
    for (int i = 0; i < STEPS; i++) {
        // Steps grow with distance, as the air thins.
        float share = (float(i) + 0.5) / float(STEPS), t = reach * share * share;
        float height = t * (rise + t * (0.5 / WK_EARTH_RADIUS)), sunRise = toSun.y + t * cosine * (1.0 / WK_EARTH_RADIUS);
        vec2 mass = exp(-height * (1.0 / wk_thinning)) * (2.0 * reach * share / float(STEPS));
        vec3 direct = wk_sunlight(sunRise, height, haze);
        vec3 scattered = direct * (airTurn * mass.x + dustTurn * mass.y) + bounced * (wk_rayleigh * mass.x + wk_mie * haze * mass.y);
        vec3 depth = wk_extinction(mass, haze) + 1e-4, kept = exp(-depth);
        light += through * scattered * (1.0 - kept) / depth;
        through *= kept;
    }
    return light;
}

// The sun as a camera shows it, for a picture that will be tone-mapped: a disc that is just bright
// enough to burn out, in a glare that hides its edge. Range: (0, 70]. Cost: 45.
float wkSunGlare(vec3 direction, vec3 toSun, float radius, float pixel) {
    float outside = max(distance(direction, toSun) - radius, 0.0), near = wkAttenuation(outside, 0.0008 + 0.5 * pixel);
    return 60.0 * near * sqrt(near) + 5.0 * wkAttenuation(outside, 0.011);
}

// A gain for a picture under a sky of this luminance overhead. Like the eye, it opens up as the sky
// dims, but not so far that dusk looks like day. Range: about 2 at noon, and 4,000 at night. Cost: 45.
float wkAdaptation(float skyLuminance) {
    const float DUSK = 0.008, DARKEST = 1e-6;
    float level = max(skyLuminance, DARKEST);
    return 0.5 * inversesqrt(level) * pow(max(DUSK / level, 1.0), 0.33);
}

#endif
