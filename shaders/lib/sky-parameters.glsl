// The parameters of sky.glsl, and the two lights that follow from them.
//
// A scene changes a default by defining its macro before it includes sky.glsl:
//
//     #define WK_SUN_HEIGHT 5.0
#ifndef WK_SKY_PARAMETERS_GLSL
#define WK_SKY_PARAMETERS_GLSL

#include <welkin/camera.glsl>

#ifndef WK_SUN_HEIGHT
#define WK_SUN_HEIGHT 35.0
#endif
#ifndef WK_SUN_BEARING
#define WK_SUN_BEARING 100.0
#endif
#ifndef WK_COVER
#define WK_COVER 0.35
#endif
#ifndef WK_HAZE
#define WK_HAZE 1.0
#endif
#ifndef WK_WIND
#define WK_WIND 8.0
#endif
#ifndef WK_WIND_BEARING
#define WK_WIND_BEARING 90.0
#endif
#ifndef WK_SEED
#define WK_SEED 1
#endif
#ifndef WK_CAMERA_HEIGHT
#define WK_CAMERA_HEIGHT 2.0
#endif
#ifndef WK_CAMERA_PITCH
#define WK_CAMERA_PITCH 24.0
#endif
#ifndef WK_MOON_HEIGHT
#define WK_MOON_HEIGHT 25.0
#endif
#ifndef WK_MOON_BEARING
#define WK_MOON_BEARING -60.0
#endif
#ifndef WK_MOON_PHASE
#define WK_MOON_PHASE 0.9
#endif
#ifndef WK_MOON_SIZE
#define WK_MOON_SIZE 1.0
#endif
#ifndef WK_CIRRUS
#define WK_CIRRUS 0.3
#endif
#ifndef WK_STORM
#define WK_STORM 0.0
#endif
#ifndef WK_CLOUD_BASE
#define WK_CLOUD_BASE 1200.0
#endif
#ifndef WK_EXPOSURE
#define WK_EXPOSURE 0.0
#endif
#ifndef WK_CAMERA_BEARING
#define WK_CAMERA_BEARING 0.0
#endif
#ifndef WK_CAMERA_FOV
#define WK_CAMERA_FOV 55.0
#endif

uniform float sunHeight = WK_SUN_HEIGHT; // [-90, 90] The sun's height above the horizon, in degrees.
uniform float sunBearing = WK_SUN_BEARING; // [-360, 360] The sun's bearing, in degrees clockwise from north.
uniform float moonHeight = WK_MOON_HEIGHT; // [-90, 90] The moon's height above the horizon, in degrees.
uniform float moonBearing = WK_MOON_BEARING; // [-360, 360] The moon's bearing, in degrees clockwise from north.
uniform float moonPhase = WK_MOON_PHASE; // [0, 1] The share of the moon's disc that is lit: 0 is new and 1 is full.
uniform float moonSize = WK_MOON_SIZE; // [1, 10] Draws the moon this many times its true width. Its light stays the same.
uniform float cover = WK_COVER; // [0, 1] How much of the sky is cloud: 0 is cloudless and 1 is overcast.
uniform float cirrus = WK_CIRRUS; // [0, 1] How much thin, high cloud there is above the rest.
uniform float storm = WK_STORM; // [0, 1] Makes the clouds tall and dark, and brings rain.
uniform float cloudBase = WK_CLOUD_BASE; // [300, 3000] The height of the clouds' bases, in metres.
uniform float haze = WK_HAZE; // [0, 10] How dusty the air is: 1 is a clear day.
uniform float wind = WK_WIND; // [0, 30] The wind 10 m up, in metres a second.
uniform float windBearing = WK_WIND_BEARING; // [-360, 360] Where the wind blows to, in degrees clockwise from north.
uniform float exposure = WK_EXPOSURE; // [-3, 3] Brightens the picture, in stops.
uniform float cameraHeight = WK_CAMERA_HEIGHT; // [0.5, 20000] The camera's height, in metres.
uniform float cameraBearing = WK_CAMERA_BEARING; // [-360, 360] Where it faces, in degrees clockwise from north.
uniform float cameraPitch = WK_CAMERA_PITCH; // [-90, 90] How far it is tilted up, in degrees.
uniform float cameraFov = WK_CAMERA_FOV; // [5, 140] How much it sees across the picture's shorter side, in degrees.
uniform int seed = WK_SEED; // [0, 9999] Picks other weather.

// A radiance of 1 is this many cd/m², and an illuminance of 1 is this many lux.
const float WK_LUX = 1e4;

// The illuminance of the sun and of a full moon above the air.
const vec3 wk_sunInSpace = vec3(14.61, 13.01, 12.51), wk_fullMoonInSpace = vec3(3.6, 3.1, 2.6) * 1e-5;

// Unit vectors towards the sun and the moon. Cost: nothing; they are worked out once a frame.
vec3 wkSunDirection() { return wkDirection(sunBearing, sunHeight); }
vec3 wkMoonDirection() { return wkDirection(moonBearing, moonHeight); }

// The moon's illuminance above the air, by Allen's law. A half moon gives a tenth of a full one's.
vec3 wk_moonInSpace() {
    float degreesFromFull = degrees(acos(clamp(2.0 * moonPhase - 1.0, -1.0, 1.0)));
    float magnitudes = 0.026 * degreesFromFull + 4e-9 * wk_square(degreesFromFull * degreesFromFull);
    return wk_fullMoonInSpace * pow(10.0, -0.4 * magnitudes) * wkRamp(0.0, 0.02, moonPhase);
}

// Clouds take their shadows from one light, the key light. It passes from the sun to the moon at
// this height of the sun, when the highest cloud is dark and twilight still outshines the moon.
const float wk_duskHeight = -6.0;

vec3 wk_keyDirection() {
    vec2 place = sunHeight > wk_duskHeight ? vec2(sunBearing, sunHeight) : vec2(moonBearing, moonHeight);
    return wkDirection(place.x, place.y);
}

vec3 wk_keyInSpace() {
    return sunHeight > wk_duskHeight ? wk_sunInSpace : wk_moonInSpace() * wkRamp(0.0, 2.0, wk_duskHeight - sunHeight);
}


float wk_cover() { return clamp(cover, 0.0, 1.0); }
float wk_storm() { return clamp(storm, 0.0, 1.0); }

// The camera's height in kilometres, the unit of all the sky's inner workings.
float wk_eyeHeight() { return clamp(0.001 * cameraHeight, 1e-4, 90.0); }

#endif
