uniform float scale = 6.0; // [1, 40]

float random(vec2 cell) {
    uvec2 n = uvec2(ivec2(cell) + 1000);
    uint h = n.x * 374761393u + n.y * 668265263u;
    h = (h ^ (h >> 15)) * 2246822519u;
    h = (h ^ (h >> 13)) * 3266489917u;
    return float(h >> 8) / 16777216.0;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec2 p = scale * uv;
    vec3 colour = vec3(random(floor(p)));
    fragColor = vec4(colour, 1.0);
}
