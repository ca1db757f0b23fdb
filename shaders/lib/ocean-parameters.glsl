// The parameters of ocean.glsl, and the sea that follows from them. `wind`, `windBearing` and `seed`
// are those of the sky.
#ifndef WK_OCEAN_PARAMETERS_GLSL
#define WK_OCEAN_PARAMETERS_GLSL

#include <welkin/ocean-spectrum.glsl>

#ifndef WK_FETCH
#define WK_FETCH 200.0
#endif
#ifndef WK_DEPTH
#define WK_DEPTH 1000.0
#endif
#ifndef WK_SWELL
#define WK_SWELL 1.0
#endif
#ifndef WK_SWELL_PERIOD
#define WK_SWELL_PERIOD 8.0
#endif
#ifndef WK_SWELL_BEARING
#define WK_SWELL_BEARING 165.0
#endif
#ifndef WK_CHOPPINESS
#define WK_CHOPPINESS 1.3
#endif
#ifndef WK_WATER_COLOUR
#define WK_WATER_COLOUR vec3(0.04, 0.29, 0.6)
#endif

uniform float fetch = WK_FETCH; // [1, 5000] How far the wind has blown over open water, in kilometres.
uniform float depth = WK_DEPTH; // [1, 5000] The depth of the water in metres, which shapes the waves.
uniform float swell = WK_SWELL; // [0, 8] The significant height of a swell from far away, in metres.
uniform float swellPeriod = WK_SWELL_PERIOD; // [4, 20] The seconds from one of its crests to the next.
uniform float swellBearing = WK_SWELL_BEARING; // [-360, 360] Where it runs to, in degrees clockwise from north.
uniform float choppiness = WK_CHOPPINESS; // [0, 2] How sharp the crests are.
uniform vec3 waterColour = WK_WATER_COLOUR; // [colour] The colour of the light that comes up from the deep.

#include <welkin/sky-parameters.glsl>

// The waves are worked out with the wind along x. This turns the world's x and z into that frame.
mat2 wk_toWindFrame() {
    vec2 downwind = wkDirection(windBearing, 0.0).xz;
    return mat2(downwind.x, -downwind.y, downwind.y, downwind.x);
}

// The open sea is never flat: in a calm it still has the waves that the last breeze left.
WkSeaState wk_seaState() {
    const float BREEZE = 2.0;
    vec2 swellward = wk_toWindFrame() * wkDirection(swellBearing, 0.0).xz;
    return WkSeaState(max(wind, BREEZE), vec2(1, 0), fetch, depth, swell, swellPeriod, swellward, 0.0, seed);
}

#endif
