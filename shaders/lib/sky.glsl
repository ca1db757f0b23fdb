// A physical sky, from noon to night: air, volumetric clouds, the sun, the moon and the stars.
// This one file brings all of it, with its parameters (sky-parameters.glsl lists them).
//
//     void mainImage(out vec4 fragColor, in vec2 fragCoord) {
//         WkView view = wkView(cameraBearing, cameraPitch, cameraFov, fragCoord, iResolution.xy);
//         fragColor = wkSkyDisplay(wkSky(view), fragCoord);
//     }
//
// +x is east, +y is up and +z is north. Points are in metres, and the camera is at (0, cameraHeight, 0).
// Light is linear Rec. 709. A radiance of 1 is 10,000 cd/m² and an illuminance of 1 is 10,000 lux
// (WK_LUX), so a matt surface has the radiance albedo * illuminance / WK_PI.
//
// Radiance:
//     wkSky(view)                       everything that a pixel sees, the ground included
//     wkCloudySky(view)                 the same without the sun's and moon's discs and the stars
//     wkClearSky(direction)             no clouds either; one lookup
//     wkSkyReflection(direction, blur)  wkCloudySky, blurred by `blur` radians; one lookup
// Illuminance:
//     wkSunDirection(), wkMoonDirection()
//     wkSunIlluminance(point), wkMoonIlluminance(point)   facing the light, before clouds
//     wkCloudShadow(point)              the share of those that the clouds let through
//     wkSkyAmbient(normal)              from the cloudy sky and the ground
// From a surface to the picture:
//     wkAerialPerspective(radiance, direction, metres)
//     wkSkyExposure(), wkSkyDisplay(radiance, fragCoord)
//
// Where WK_ONE_PASS is defined, as in a Unity export, each pixel works out for itself what depends on the
// time, the lights or `cover`. wkSkyReflection and wkSkyAmbient still need a pass in every frame.
//
// To read how it works, go in this order: sky-air, sky-clear; sky-noise, sky-outline, sky-shape,
// sky-shade, sky-detail, sky-clouds; then sky-view, which puts them together.
#ifndef WK_SKY_GLSL
#define WK_SKY_GLSL

#include <welkin/sky-view.glsl>
#include <welkin/sky-dome.glsl>
#include <welkin/sky-space.glsl>
#include <welkin/sky-display.glsl>

// The light of the sun, or the moon, on a surface that faces it, after the air but before the clouds.
// Range: the sun gives about 10 at noon, and a full moon 2.5e-5. Cost: one lookup, and 120.
vec3 wkSunIlluminance(vec3 point) { return wk_sunInSpace * wkAirTransmittance(0.001 * point.y, wkSunDirection().y); }
vec3 wkMoonIlluminance(vec3 point) { return wk_moonInSpace() * wkAirTransmittance(0.001 * point.y, wkMoonDirection().y); }

// The share of the sun's light, or at night the moon's, that gets past the clouds to a point.
// Range: [0, 1]. Cost: one lookup, and 20.
float wkCloudShadow(vec3 point) { return wk_cloudShadow(0.001 * point, 0.0); }

// What the camera sees of a surface with this radiance, `metres` away along a direction, through
// air that the clouds shade. Range: tends to the horizon's radiance. Cost: five lookups, and 800.
vec3 wkAerialPerspective(vec3 radiance, vec3 direction, float metres) {
    float reach = max(0.001 * metres, 1e-6);
    WkAir air = wk_clearAir(direction, reach);
    return wk_throughShadedAir(radiance * air.through, air, wk_airShade(direction, reach), wk_gloom());
}

// A very wide ray steps past the clouds' bright rims. That is no matter on a screen, but a picture in real units would lose their light.
WkAir wk_pixelSky(WkView view) {
    const float WIDEST = 0.012;
    return wk_viewSky(wkView(view.direction, wkClamped ? view.pixel : min(view.pixel, WIDEST)));
}

// The radiance of the air, the clouds and the ground. Cost: about 50 lookups, most of them 3D.
vec3 wkCloudySky(WkView view) { return wk_pixelSky(view).light; }

// The same with the stars, and with the sun and the moon, which keep their energy at any pixel size.
// Range: up to 200,000 in the sun. Cost: as wkCloudySky.
vec3 wkSky(WkView view) {
    WkAir sky = wk_pixelSky(view);
    if (sky.through.r > 0.0) sky.light += sky.through * wk_space(view);
    return sky.light + wk_discs(view, sky.through);
}

#endif
