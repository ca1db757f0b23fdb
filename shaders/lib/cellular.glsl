// Steven Worley's cellular noise: the distance to the nearest of a scatter of points, one in each
// cell of a square grid. noise.glsl lists the ways to call it.
#ifndef WK_CELLULAR_GLSL
#define WK_CELLULAR_GLSL

#include <welkin/lattice.glsl>

// The two nearest points. Distances are in cells and stop at 1, because the search covers the
// neighbouring cells only, and any point beyond those is further than that.
struct WkCells {
    float nearest; // In [0, 1].
    float second;  // In [nearest, 1]; second - nearest is 0 along the borders between points.
    float id;      // A random number in [0, 1) that belongs to the nearest point.
    vec4 gradient; // Of `nearest`; axes that p lacks are 0.
};

// One search serves every dimension: `axes` is a constant, so the unused ones compile away.
WkCells wk_cells(vec4 p, int seed, vec4 period, int axes) {
    vec4 cells = vec4(0.0), scale = vec4(0.0);
    for (int a = 0; a < axes; a++) {
        vec2 fit = wk_fit(period[a], 1.0);
        cells[a] = fit.x;
        scale[a] = fit.y;
    }
    vec4 cell = floor(p * scale), centred = p * scale - cell - 0.5, away = vec4(0.0);
    float nearest = 2.0, second = 2.0; // Squared, until the end.
    uint owner = 0u;
    int squares = axes == 2 ? 1 : axes == 3 ? 3 : 9;
    for (int square = 0; square < squares; square++) {
        vec2 zw = vec2(square % 3 - 1, square / 3 - 1);
        uint squareKey = wk_key(seed);
        if (axes > 2) squareKey += wk_axisKey(cell.z + zw.x, cells.z, wk_strides.z);
        if (axes > 3) squareKey += wk_axisKey(cell.w + zw.y, cells.w, wk_strides.w);
        for (int i = 0; i < 9; i++) {
            vec2 xy = vec2(i % 3 - 1, i / 3 - 1);
            uint key = squareKey + wk_axisKey(cell.x + xy.x, cells.x, wk_strides.x)
                + wk_axisKey(cell.y + xy.y, cells.y, wk_strides.y);
            vec4 offset = centred - vec4(xy, zw) - 0.5 * wk_unit * wk_draw(key);
            float gap = axes == 2 ? dot(offset.xy, offset.xy) : axes == 3 ? dot(offset.xyz, offset.xyz) : dot(offset, offset);
            second = min(second, max(nearest, gap));
            if (gap < nearest) {
                nearest = gap;
                away = offset;
                owner = key;
            }
        }
    }
    vec4 gradient = nearest < 1.0 ? away * scale * inversesqrt(max(nearest, 1e-12)) : vec4(0.0);
    return WkCells(sqrt(min(nearest, 1.0)), sqrt(min(second, 1.0)), wk_random(owner).x, gradient);
}

// The nearest two points to p. Range: see WkCells. Cost: 220 in 2D, 750 in 3D, 2,800 in 4D.
WkCells wkCells(vec2 p, int seed, vec2 period) { return wk_cells(vec4(p, 0, 0), seed, vec4(period, 0, 0), 2); }
WkCells wkCells(vec3 p, int seed, vec3 period) { return wk_cells(vec4(p, 0), seed, vec4(period, 0), 3); }
WkCells wkCells(vec4 p, int seed, vec4 period) { return wk_cells(p, seed, period, 4); }

// Cellular noise: -1 at a point, and 1 a whole cell from any. Range: [-1, 1]. Cost: a little under wkCells.
#define WK_CELLULAR_(T) \
    WkCells wkCells(T p, int seed) { return wkCells(p, seed, T(0.0)); } \
    float wkCellularGrad(T p, int seed, T period, out T gradient) { \
        WkCells found = wkCells(p, seed, period); \
        gradient = 2.0 * T(found.gradient); \
        return 2.0 * found.nearest - 1.0; \
    } \
    WK_SHORT_FORMS_(wkCellular, wkCellularGrad, T)
WK_CELLULAR_(vec2)
WK_CELLULAR_(vec3)
WK_CELLULAR_(vec4)

#endif
