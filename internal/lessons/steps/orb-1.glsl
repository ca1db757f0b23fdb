uniform float lens = 1.4; // [0.3, 3]

vec3 sky(vec3 ray) {
    float up = smoothstep(-0.1, 0.4, ray.y);
    return mix(vec3(0.75, 0.8, 0.85), vec3(0.1, 0.25, 0.6), up);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 ray = normalize(vec3(uv, lens));
    vec3 colour = sky(ray);
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
