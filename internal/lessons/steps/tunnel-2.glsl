#include <welkin/simplex.glsl>

uniform float depth = 5.0; // [2, 8]
uniform float thickness = 2.0; // [0, 30]
const vec3 SKY = vec3(0.06, 0.2, 0.55);

float density(vec3 p) {
    float shape = 1.9 - distance(p, vec3(0.0, 0.0, 5.0));
    return shape + 0.6 * wkSimplex(0.5 * p);
}

float transmittance(float amount) {
    return exp(-thickness * amount);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 eye = vec3(0.0);
    vec3 ray = normalize(vec3(uv, 0.8));
    float here = max(density(eye + depth * ray), 0.0);
    vec3 colour = mix(vec3(1.0), SKY, transmittance(here));
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
