uniform float speed = 1.0; // [0, 5] How fast the colours drift.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // From 0 at the bottom left to 1 at the top right.
    vec2 uv = fragCoord / iResolution.xy;
    float blue = 0.7 + 0.3 * sin(speed * iTime);
    fragColor = vec4(uv, blue, 1.0);
}
