#include <welkin/simplex.glsl>

const int steps = 64; // [2, 160]
uniform float thickness = 2.0; // [0, 30]
const int octaves = 5; // [1, 6]
const vec3 SKY = vec3(0.06, 0.2, 0.55);

float billows(vec3 p) {
    float sum = 0.0, strength = 1.0;
    for (int i = 0; i < octaves; i++) {
        sum += strength * (abs(wkSimplex(p, i)) - 0.3);
        p *= 2.3;
        strength *= 0.4;
    }
    return sum;
}

float density(vec3 p) {
    float shape = 1.9 - distance(p, vec3(0.0, 0.0, 5.0));
    return shape + 1.1 * billows(0.4 * p);
}

float transmittance(float amount) {
    return exp(-thickness * amount);
}

vec3 march(vec3 eye, vec3 ray) {
    vec3 colour = vec3(0.0);
    float clear = 1.0, t = 0.0;
    for (int i = 0; i < steps; i++) {
        vec3 p = eye + t * ray;
        float here = density(p);
        float stride = 10.0 / float(steps);
        if (here > 0.0) {
            vec3 lit = vec3(1.0);
            float through = transmittance(here * stride);
            colour += clear * (1.0 - through) * lit;
            clear *= through;
        }
        t += stride;
    }
    return colour + clear * SKY;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 eye = vec3(0.0);
    vec3 ray = normalize(vec3(uv, 0.8));
    vec3 colour = march(eye, ray);
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
