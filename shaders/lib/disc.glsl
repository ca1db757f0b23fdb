// The disc of the sun or the moon, with its true light at any picture size.
//
// Where pixels are fine, it is a disc with a soft edge. Where they are coarse, its light is shared among the
// four nearest, so that their directions add up to its own, as in Ville Pulkki's panning of a sound among
// loudspeakers. A matt surface that is lit by the picture then gets what the real disc would give it.
#ifndef WK_DISC_GLSL
#define WK_DISC_GLSL

#include <welkin/camera.glsl>

// The sun's disc, of angular `radius`, as a multiple of wkSunlight. Its edge is spread over three pixels,
// each `pixel` radians wide. Range: [0, 1 / radius²]. Cost: 35.
float wkSunDisc(vec3 direction, vec3 toSun, float radius, float pixel) {
    float blur = max(1.5 * pixel, 1e-6), drawn = max(radius, blur);
    return smoothstep(-blur, blur, drawn - distance(direction, toSun)) / (drawn * drawn + 0.2 * blur * blur);
}

// A light of illuminance 1 that is shared among the nearest pixels.
struct Wk_Shared {
    float radiance; // Of this pixel.
    float spacing;  // Of the pixels round the light, in radians. It is the same for all of them.
};

// Level ground gets nothing from below the horizon. So where the horizon runs between two rows, a light under the
// upper row's centre is lowered, until that row has just the ground's share. Heights are in rows.
float wk_loweredLight(float height, float rows) {
    return mod(rows, 2.0) == 0.0 ? min(height, max(2.0 * height, 0.0) - 0.5) : height;
}

Wk_Shared wk_sharedOnPlane(Wk_Grid grid, vec3 toLight) {
    vec3 light = toLight * grid.axes;
    float focal = grid.centre.z, reach2 = dot(grid.centre, grid.centre);
    vec2 weights = max(1.0 - abs(light.xy * (focal / max(light.z, 1e-6)) - grid.centre.xy), 0.0);
    // The solid angle of a pixel that is not small has a second term.
    float solidAngle = focal / (reach2 * sqrt(reach2)) * max(1.0 + (3.0 * reach2 - 5.0 * focal * focal) / (8.0 * reach2 * reach2), 0.5);
    float ahead = max(light.z, 0.0);
    return Wk_Shared(weights.x * weights.y * sqrt(reach2) * ahead / (focal * solidAngle), ahead * sqrt(ahead) / focal);
}

// Near an edge or a corner, two or three faces each take a part. This is what their directions add up to, for a
// light whose direction has no negative component.
vec3 wk_cubeSum(vec3 size, float side) {
    vec3 sum = vec3(0.0);
    float last = 1.0 - 1.0 / side; // The centre of a face's last pixel.
    for (int axis = 0; axis < 3; axis++) {
        vec3 onFace = size / max(size[axis], 1e-6), kept = clamp(1.0 - 0.5 * side * (onFace - last), 0.0, 1.0);
        onFace = min(onFace, last);
        onFace[axis] = 1.0;
        kept[axis] = 1.0;
        sum += kept.x * kept.y * kept.z * size[axis] * onFace;
    }
    return sum;
}

Wk_Shared wk_sharedOnCube(Wk_Grid grid, vec3 toLight) {
    float side = grid.size.y, row = 2.0 * max(max(abs(toLight.x), abs(toLight.z)), abs(toLight.y)) / side;
    toLight.y = row * wk_loweredLight(toLight.y / row, side);
    // The light is aimed off by as much as that sum misses it.
    vec3 size = abs(toLight), aimed = toLight * (size + 1e-6) / (wk_cubeSum(size, side) + 1e-6);
    float total = dot(wk_cubeSum(abs(aimed), side), size) / dot(size, size);
    return Wk_Shared(wk_sharedOnPlane(grid, aimed).radiance / total, row * sqrt(0.5 * row * side));
}

Wk_Shared wk_sharedOnEquirect(Wk_Grid grid, vec3 toLight) {
    vec2 pixel = vec2(WK_TAU, WK_PI) / grid.size;
    float aside = abs(mod(grid.centre.x - atan(toLight.x, toLight.z + 1e-20) + WK_PI, WK_TAU) - WK_PI);
    // Two columns point a little to either side of the light, so they need more of it to add up to the same.
    float between = fract(aside / pixel.x), level = length(toLight.xz) / max(1.0 - 0.5 * between * (1.0 - between) * pixel.x * pixel.x, 0.5);
    float row = 2.0 * tan(min(0.5 * pixel.y, 1.0)) * level + 1e-6, rise = row * wk_loweredLight(toLight.y / row, grid.size.y);
    // Pixels narrow towards a pole, so more of them share the light there. Each weight has a second
    // component, for a light that is on the far side of the pole.
    float girth = cos(grid.centre.y), columns = max(floor(min(pixel.y / (pixel.x * girth), 0.5 * grid.size.x)), 1.0);
    vec2 across = max(1.0 - vec2(aside, WK_PI - aside) / (columns * pixel.x), 0.0) / columns;
    vec2 gap = abs(vec2(grid.centre.y, (grid.centre.y < 0.0 ? -WK_PI : WK_PI) - grid.centre.y) - atan(rise, level));
    vec2 up = length(vec2(rise, level)) * sin(max(pixel.y - gap, 0.0)) / sin(min(pixel.y, 0.5 * WK_PI));
    return Wk_Shared(dot(across, up) / (2.0 * sin(0.5 * pixel.y) * girth * pixel.x), max(pixel.x, pixel.y));
}

// The same disc for a pixel of a picture that will light other things. Range: [0, 1 / radius²]. Cost: 150.
float wkSunDisc(WkView view, vec3 toSun, float radius) {
    Wk_Shared coarse = Wk_Shared(0.0, 0.0);
    if (view.grid.kind == wk_planeGrid) coarse = wk_sharedOnPlane(view.grid, toSun);
    if (view.grid.kind == wk_cubeGrid) coarse = wk_sharedOnCube(view.grid, toSun);
    if (view.grid.kind == wk_equirectGrid) coarse = wk_sharedOnEquirect(view.grid, toSun);
    float fine = wkSunDisc(view.direction, toSun, radius, max(view.pixel, coarse.spacing));
    // Pixels any finer than this would be brighter than the disc.
    return mix(fine, WK_PI * coarse.radiance, wkRamp(1.5 * radius, 2.5 * radius, coarse.spacing));
}

// How far the pixels have spread a disc past its true place. What hides it must then be looked for
// towards the disc itself, and not along the pixel's own ray. Range: [0, 1].
float wkDiscSpread(WkView view, float radius) { return wkRamp(0.5 * radius, radius, view.pixel); }

#endif
