// What the libraries and main take from GLSL.
uniform vec3 iResolution;
uniform float iTime, iTimeDelta;
layout(location = 0) out vec4 welkin_colour;

vec4 welkin_fragCoord() { return gl_FragCoord; }

vec4 welkin_texelSize(sampler2D image) {
    vec2 size = vec2(textureSize(image, 0));
    return vec4(1.0 / size, size);
}
