uniform float scale = 3.0; // [1, 40]
const int octaves = 6; // [1, 8]
uniform float warp = 0.5; // [0, 6]
uniform float cover = 0.5; // [0, 1]

float random(vec2 cell) {
    uvec2 n = uvec2(ivec2(cell) + 1000);
    uint h = n.x * 374761393u + n.y * 668265263u;
    h = (h ^ (h >> 15)) * 2246822519u;
    h = (h ^ (h >> 13)) * 3266489917u;
    return float(h >> 8) / 16777216.0;
}

float ease(float t) {
    return t * t * (3.0 - 2.0 * t);
}

float noise(vec2 p) {
    vec2 cell = floor(p);
    vec2 f = fract(p);
    f = vec2(ease(f.x), ease(f.y));
    float below = mix(random(cell), random(cell + vec2(1, 0)), f.x);
    float above = mix(random(cell + vec2(0, 1)), random(cell + 1.0), f.x);
    return mix(below, above, f.y);
}

float fbm(vec2 p) {
    float sum = 0.5, strength = 0.5;
    for (int i = 0; i < octaves; i++) {
        sum += strength * (noise(p) - 0.5);
        p = 2.0 * mat2(0.8, 0.6, -0.6, 0.8) * p + 7.3;
        strength *= 0.5;
    }
    return sum;
}

float warped(vec2 p) {
    vec2 push = vec2(fbm(p + 0.1 * iTime), fbm(p + 31.0)) - 0.5;
    return fbm(p + warp * push);
}

float cloud(vec2 p) {
    return max(warped(p + vec2(0.1 * iTime, 0)) + cover - 1.0, 0.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    float up = max(uv.y + 0.3, 0.0);
    vec2 p = scale * vec2(uv.x, 1.0) / (up + 0.12);
    vec3 sky = mix(vec3(0.2, 0.42, 0.78), vec3(0.8, 0.88, 0.95), exp(-4.0 * up));
    vec3 lit = vec3(1.0);
    float opacity = 1.0 - exp(-14.0 * cloud(p));
    opacity *= smoothstep(0.0, 0.15, up);
    vec3 colour = mix(sky, lit, opacity);
    fragColor = vec4(colour, 1.0);
}
