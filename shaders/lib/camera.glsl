// The camera of the outdoor scenes, aimed by compass. Its angles are in degrees.
//
// +z is north, +x is east and +y is up. A scene declares cameraHeight, cameraBearing, cameraPitch
// and cameraFov with defaults of its own, and draws its view and its panoramas with one function:
//
//     mainImage:   WkView view = wkView(cameraBearing, cameraPitch, cameraFov, fragCoord, iResolution.xy);
//     mainCubemap: WkView view = wkPanoramaView(direction);
#ifndef WK_CAMERA_GLSL
#define WK_CAMERA_GLSL

#include <welkin/math.glsl>

// How a picture's pixels are laid out, and where one of them is. A light that is smaller than a pixel needs this.
const int wk_unknownGrid = 0, wk_planeGrid = 1, wk_cubeGrid = 2, wk_equirectGrid = 3;
struct Wk_Grid {
    int kind;
    vec2 size;   // Of the picture, or of a cube's face.
    mat3 axes;   // A plane's or a face's right, up and ahead.
    vec3 centre; // The pixel's centre along those axes, in pixels; for equirect, its bearing and height in radians.
};

// What one pixel sees.
struct WkView {
    vec3 direction; // Has length 1.
    float pixel;    // The pixel's width in radians. Finer detail would alias.
    Wk_Grid grid;
};

// The view along any unit direction, such as a mirrored one. Range: see WkView. Cost: nothing.
WkView wkView(vec3 direction, float pixel) { return WkView(direction, pixel, Wk_Grid(wk_unknownGrid, vec2(1.0), mat3(1.0), vec3(0, 0, 1))); }

// The direction `bearing` degrees clockwise from north and `height` degrees above the horizon.
// Range: a unit vector. Cost: 45.
vec3 wkDirection(float bearing, float height) {
    float across = radians(bearing), up = radians(height);
    return vec3(sin(across) * cos(up), sin(up), cos(across) * cos(up));
}

// The view of a pixel of an upright camera, which may also face straight up or down. `fov` is the
// angle across the picture's shorter side, and is kept from 0.01 to 179.
// Range: see WkView. Cost: 35, and 150 for the camera.
WkView wkView(float bearing, float pitch, float fov, vec2 fragCoord, vec2 resolution) {
    vec3 ahead = wkDirection(bearing, pitch), right = wkDirection(bearing + 90.0, 0.0);
    float focalPixels = 0.5 * min(resolution.x, resolution.y) / tan(0.5 * radians(clamp(fov, 0.01, 179.0)));
    mat3 axes = mat3(right, cross(ahead, right), ahead);
    vec3 ray = axes * vec3(fragCoord - 0.5 * resolution, focalPixels);
    float nearness = inversesqrt(dot(ray, ray));
    return WkView(ray * nearness, nearness, Wk_Grid(wk_planeGrid, resolution, axes, vec3(floor(fragCoord) + 0.5 - 0.5 * resolution, focalPixels)));
}

// The view of a pixel of a panorama, from mainCubemap's direction. North stays at +z, so that the
// picture can light a world. It may take a derivative: call it outside any branch. Range: see WkView. Cost: 70.
WkView wkPanoramaView(vec3 direction) {
    vec3 unit = normalize(direction);
#if defined(WK_PROJECTION_EQUIRECT)
    vec2 pixel = vec2(WK_TAU, WK_PI) / iResolution.xy;
    float bearing = atan(unit.x, unit.z) + pixel.x * (0.5 - fract(gl_FragCoord.x));
    float height = pixel.y * (floor(gl_FragCoord.y) + 0.5) - 0.5 * WK_PI;
    return WkView(unit, pixel.y, Wk_Grid(wk_equirectGrid, iResolution.xy, mat3(1.0), vec3(bearing, height, 0.0)));
#elif defined(WK_PROJECTION_CUBE)
    vec3 size = abs(unit);
    vec3 ahead = sign(unit) * (size.x >= max(size.y, size.z) ? vec3(1, 0, 0) : size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1));
    mat3 axes = mat3(ahead.yzx, ahead.zxy, ahead);
    float focalPixels = 0.5 * iResolution.y, facing = dot(unit, ahead);
    vec2 centre = floor((unit * axes).xy * (focalPixels / facing) + focalPixels) + 0.5 - focalPixels;
    return WkView(unit, facing / focalPixels, Wk_Grid(wk_cubeGrid, iResolution.xy, axes, vec3(centre, focalPixels)));
#else
    return wkView(unit, max(length(dFdy(unit)), 1e-6));
#endif
}

#endif
