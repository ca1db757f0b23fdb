uniform float wavelength = 20.0; // [2, 100]
uniform float height = 3.0; // [2, 12]
const int count = 8; // [1, 64]
const float TAU = 6.2831853;
const float GRAVITY = 9.81;

float waves(vec2 p) {
    float k = TAU / wavelength;
    float sum = 0.0;
    for (int i = 0; i < count; i++) {
        float angle = 1.1 + 1.3 * sin(2.4 * float(i));
        vec2 heading = vec2(cos(angle), sin(angle));
        float phase = k * dot(heading, p) - sqrt(GRAVITY * k) * iTime;
        phase += float(i * i);
        float steepness = 0.12;
        sum += steepness / k * sin(phase);
        k *= 1.4;
    }
    return sum;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 colour = vec3(0.6, 0.75, 0.9);
    for (float z = 120.0; z > 4.0; z *= 0.65) {
        float below = (waves(vec2(uv.x * z, z)) - height) / z - uv.y;
        vec3 water = vec3(0.01, 0.14, 0.3) / (1.0 + 60.0 * max(below, 0.0));
        water = mix(vec3(0.6, 0.75, 0.9), water, exp(-z * z / 20000.0));
        colour = mix(colour, water, smoothstep(-1.0, 1.0, below * iResolution.y));
    }
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
