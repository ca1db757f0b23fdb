uniform float wavelength = 12.0; // [2, 100]
const float TAU = 6.2831853;

float waves(vec2 p) {
    float k = TAU / wavelength;
    float phase = k * p.x;
    return 0.3 / k * sin(phase);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 colour = vec3(0.6, 0.75, 0.9);
    float z = 12.0;
    float below = waves(vec2(uv.x * z, z)) / z - uv.y;
    vec3 water = vec3(0.005, 0.06, 0.14);
    colour = mix(colour, water, smoothstep(-1.0, 1.0, below * iResolution.y));
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
