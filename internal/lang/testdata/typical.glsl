// A shader of the usual size and habits: hills under a sky, marched and lit.
#define STEPS 96
#define FAR 60.0
#define SAT(x) clamp(x, 0.0, 1.0)

const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);
const vec3 SUN = normalize(vec3(0.6, 0.35, -0.7));

struct Hit { float distance; int steps; bool found; };

float scramble(ivec2 cell) {
    uint h = uint(cell.x) * 0x9E3779B1u ^ uint(cell.y) * 0x85EBCA77u;
    h = (h ^ (h >> 15u)) * 0x2C1B3C6Du;
    return float(h >> 8u) / 16777216.0;
}

float lattice(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 w = smoothstep(0.0, 1.0, fract(p));
    float south = mix(scramble(cell), scramble(cell + ivec2(1, 0)), w.x);
    float north = mix(scramble(cell + ivec2(0, 1)), scramble(cell + ivec2(1, 1)), w.x);
    return mix(south, north, w.y);
}

float octaves(vec2 p, int count) {
    float sum = 0.0, weight = 0.5;
    for (int i = 0; i < count; i++) {
        sum += weight * lattice(p);
        p = TURN * p * 2.03 + vec2(1.7, 9.2);
        weight *= 0.5;
    }
    return sum;
}

float ground(vec2 p, int detail) {
    float ridge = 1.0 - abs(2.0 * octaves(p * 0.11, 2) - 1.0);
    return 3.0 * ridge * ridge * octaves(p * 0.3, detail) - 1.0;
}

Hit march(vec3 eye, vec3 ray) {
    Hit hit = Hit(0.1, 0, false);
    for (; hit.steps < STEPS && hit.distance < FAR; hit.steps++) {
        vec3 p = eye + ray * hit.distance;
        float gap = p.y - ground(p.xz, 4);
        if (gap < 0.002 * hit.distance) {
            hit.found = true;
            break;
        }
        hit.distance += 0.45 * gap;
    }
    return hit;
}

vec3 slope(vec2 p, float scale) {
    vec2 e = vec2(0.002 * scale, 0.0);
    float here = ground(p, 7);
    return normalize(vec3(here - ground(p + e.xy, 7), e.x, here - ground(p + e.yx, 7)));
}

float shade(vec3 p) {
    float light = 1.0;
    for (float t = 0.2; t < 9.0; t *= 1.4) {
        vec3 q = p + SUN * t;
        light = min(light, 9.0 * (q.y - ground(q.xz, 3)) / t);
    }
    return SAT(light);
}

vec3 sky(vec3 ray) {
    vec3 colour = mix(vec3(0.75, 0.8, 0.9), vec3(0.2, 0.4, 0.8), sqrt(SAT(ray.y)));
    colour += vec3(1.0, 0.7, 0.4) * pow(SAT(dot(ray, SUN)), 24.0);
    if (ray.y > 0.0) {
        float cover = octaves(ray.xz / (ray.y + 0.1) + 0.05 * iTime, 5);
        colour = mix(colour, vec3(1.0), smoothstep(0.5, 0.8, cover) * SAT(4.0 * ray.y));
    }
    return colour;
}

vec3 surface(vec3 p, vec3 n) {
    vec3 rock = vec3(0.3, 0.26, 0.22) * (0.6 + 0.8 * lattice(p.xy * vec2(3.0, 24.0)));
    vec3 grass = vec3(0.12, 0.2, 0.05) + 0.05 * lattice(p.xz * 9.0);
    vec3 colour = mix(rock, grass, smoothstep(0.7, 0.9, n.y));
    return p.y > 0.9 ? mix(colour, vec3(0.9), smoothstep(0.6, 0.8, n.y)) : colour;
}

mat3 aim(vec3 from, vec3 to) {
    vec3 ahead = normalize(to - from), right = normalize(cross(ahead, vec3(0.0, 1.0, 0.0)));
    return mat3(right, cross(right, ahead), ahead);
}

void mainImage(out vec4 result, in vec2 pixel) {
    vec2 uv = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec3 eye = vec3(4.0 * sin(0.1 * iTime), 2.6, -iTime);
    vec3 ray = aim(eye, eye + vec3(0.3 * cos(0.2 * iTime), -0.2, -1.0)) * normalize(vec3(uv, 1.8));
    vec3 colour = sky(ray);
    Hit hit = march(eye, ray);
    if (hit.found) {
        vec3 p = eye + ray * hit.distance, n = slope(p.xz, hit.distance);
        vec3 light = vec3(2.4, 2.0, 1.5) * SAT(dot(n, SUN)) * shade(p);
        light += vec3(0.3, 0.4, 0.6) * (0.5 + 0.5 * n.y);
        float haze = 1.0 - exp(-0.0012 * hit.distance * hit.distance);
        colour = mix(surface(p, n) * light, colour, haze);
    }
    colour *= 1.0 - 0.08 * dot(uv, uv);
    result = vec4(pow(colour / (1.0 + 0.2 * colour), vec3(1.0 / 2.2)), 1.0);
}
