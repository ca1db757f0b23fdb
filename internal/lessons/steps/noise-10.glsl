uniform float scale = 3.0; // [1, 40]
const int octaves = 6; // [1, 8]
uniform float warp = 0.5; // [0, 6]
uniform float cover = 0.5; // [0, 1]
uniform vec2 sun = vec2(0.3, -0.2); // [-0.5, 0.5]
uniform float mist = 0.5; // [0, 1]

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
    float away = distance(uv, sun);
    vec3 glow = vec3(1.0, 0.36, 0.09) * 0.12 / (0.01 + away * away * 3.0);
    vec3 sky = mix(vec3(0.0, 0.07, 0.24), vec3(1.6, 0.6, 0.18), exp(-7.0 * up));
    sky += 0.25 * glow + 30.0 * exp(-4000.0 * away * away);
    vec2 toSun = normalize(vec2(0.3, 1.0));
    float shade = cloud(p + 0.1 * toSun) + cloud(p + 0.3 * toSun);
    float light = exp(-5.0 * shade);
    vec3 lit = vec3(0.03, 0.03, 0.08) + light * (vec3(1.2, 0.3, 0.13) + 3.0 * glow);
    float opacity = 1.0 - exp(-14.0 * cloud(p));
    opacity *= smoothstep(0.0, 0.15, up);
    vec3 colour = mix(sky, lit, opacity);
    for (float far = 5.0; far >= 1.0; far--) {
        float ridge = fbm(vec2((0.9 + 0.5 * far) * uv.x, 9.0 * far));
        float below = 0.05 * far - 0.5 + 0.5 * (ridge - 0.5) / sqrt(far) - uv.y;
        float haze = mist * far * far / 25.0 * exp(9.0 * (0.05 * far - 0.5 - uv.y));
        vec3 air = vec3(0.14, 0.1, 0.24) + 0.6 * glow;
        vec3 hill = mix(air, vec3(0.002, 0.003, 0.01), exp(-haze));
        colour = mix(colour, hill, smoothstep(-1.0, 1.0, below * iResolution.y));
    }
    colour = pow(1.0 - exp(-colour), vec3(1.0 / 2.2));
    fragColor = vec4(colour, 1.0);
}
