// Rings of colour that spread from the middle. It also runs on Shadertoy as it is.
//
//     welkin render examples/rings.glsl -o rings.png --time 1.5

const float rings = 9.0; // [1, 40] How many rings fit down the picture.

void mainImage(out vec4 colour, in vec2 pixel) {
    vec2 p = (pixel - 0.5 * iResolution.xy) / iResolution.y;
    float radius = length(p) * (1.0 + 0.08 * sin(6.0 * atan(p.y, p.x) + iTime));
    float phase = 2.0 * rings * radius - iTime;

    // fwidth is how much the phase changes across a pixel, so the edges are smooth at any size.
    float band = smoothstep(0.0, 1.5 * fwidth(phase), abs(fract(phase) - 0.5) - 0.15);
    vec3 tint = 0.55 + 0.45 * cos(5.0 * radius + vec3(0.0, 2.1, 4.2));
    colour = vec4(mix(vec3(0.04, 0.05, 0.1), tint, band), 1.0);
}
