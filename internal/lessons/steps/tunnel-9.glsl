#include <welkin/simplex.glsl>

const int steps = 128; // [2, 160]
uniform float thickness = 24.0; // [0, 30]
const int octaves = 5; // [1, 6]
uniform vec3 sun = vec3(0.6, 0.7, -0.3); // [-1, 1]
uniform float radius = 2.7; // [1, 4]
uniform float winding = 2.0; // [0, 6]
uniform float lead = 9.0; // [3, 14]
const vec3 LAMP = vec3(1.0, 0.33, 0.13);

float billows(vec3 p) {
    float sum = 0.0, strength = 1.0;
    for (int i = 0; i < octaves; i++) {
        sum += strength * (abs(wkSimplex(p, i)) - 0.3);
        p *= 2.3;
        strength *= 0.4;
    }
    return sum;
}

vec3 path(float z) {
    return vec3(winding * sin(0.17 * z), 0.6 * winding * sin(0.11 * z), z);
}

float density(vec3 p) {
    float shape = distance(p, path(p.z)) - radius;
    return shape + 1.1 * billows(0.4 * p);
}

float transmittance(float amount) {
    return exp(-thickness * amount);
}

vec3 march(vec3 eye, vec3 ray) {
    vec3 colour = vec3(0.0);
    vec3 lamp = path(eye.z + lead);
    float clear = 1.0, t = 0.0;
    for (int i = 0; i < steps && t < 24.0 && clear > 0.01; i++) {
        vec3 p = eye + t * ray;
        float here = density(p);
        float stride = max(-0.5 * here, 0.02 + 0.01 * t);
        if (here > 0.0) {
            float fall = here - density(p + 0.3 * sun);
            float light = smoothstep(-0.3, 0.7, fall);
            vec3 lit = vec3(0.05, 0.17, 0.38) * (0.05 + light * light);
            float gap = distance(p, lamp);
            fall = here - density(p + 0.3 * (lamp - p) / gap);
            float glow = 0.04 + smoothstep(-0.05, 0.55, fall);
            lit += LAMP * glow * 36.0 * exp(-0.25 * gap) / (gap * gap);
            float through = transmittance(here * stride);
            colour += clear * (1.0 - through) * lit;
            clear *= through;
        }
        t += stride;
    }
    float along = dot(lamp - eye, ray);
    float miss = distance(eye + along * ray, lamp) + 0.001;
    float halo = (atan(t - along, miss) + atan(along, miss)) / miss;
    return colour + 0.13 * LAMP * halo;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 eye = path(1.2 * iTime);
    vec3 ahead = normalize(path(eye.z + 6.0) - eye);
    vec3 right = normalize(cross(vec3(0, 1, 0), ahead));
    vec3 ray = normalize(vec3(uv, 0.8));
    ray = mat3(right, cross(ahead, right), ahead) * ray;
    vec3 colour = march(eye, ray);
    colour = 1.0 - exp(-colour);
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
