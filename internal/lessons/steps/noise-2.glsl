uniform float scale = 6.0; // [1, 40]

float random(vec2 cell) {
    uvec2 n = uvec2(ivec2(cell) + 1000);
    uint h = n.x * 374761393u + n.y * 668265263u;
    h = (h ^ (h >> 15)) * 2246822519u;
    h = (h ^ (h >> 13)) * 3266489917u;
    return float(h >> 8) / 16777216.0;
}

float noise(vec2 p) {
    vec2 cell = floor(p);
    vec2 f = fract(p);
    float below = mix(random(cell), random(cell + vec2(1, 0)), f.x);
    float above = mix(random(cell + vec2(0, 1)), random(cell + 1.0), f.x);
    return mix(below, above, f.y);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec2 p = scale * uv;
    vec3 colour = vec3(noise(p));
    fragColor = vec4(colour, 1.0);
}
