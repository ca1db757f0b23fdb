#include <welkin/simplex.glsl>

uniform float depth = 5.0; // [2, 8]

float density(vec3 p) {
    float shape = 1.9 - distance(p, vec3(0.0, 0.0, 5.0));
    return shape + 0.6 * wkSimplex(0.5 * p);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 eye = vec3(0.0);
    vec3 ray = normalize(vec3(uv, 0.8));
    float here = max(density(eye + depth * ray), 0.0);
    vec3 colour = vec3(0.4 * here);
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
