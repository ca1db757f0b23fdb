// What the libraries and main take from GLSL.
uniform vec3 iResolution;
uniform float iTime, iTimeDelta;

vec4 welkin_fragCoord() { return gl_FragCoord; }

vec4 welkin_texelSize(sampler2D image) {
    vec2 size = vec2(max(textureSize(image, 0), 1));
    return vec4(1.0 / size, size);
}

// The blend modes. For an opaque picture, each function gives the colour over black. For one that keeps
// its alpha, each gives a straight colour and an opacity that look the same when they are laid over black.
uniform bool wkAlpha, wkClamped;

float welkin_brightest(vec3 light) { return clamp(max(light.r, max(light.g, light.b)), 0.0, 1.0); }

vec4 welkin_straight(vec3 light, float opacity) { return opacity > 0.0 ? vec4(light / opacity, opacity) : vec4(0); }

vec4 welkin_blendByAlpha(vec4 colour) {
    return wkAlpha ? colour : vec4(colour.rgb * clamp(colour.a, 0.0, 1.0), colour.a);
}

// Added light gets the least opacity that can carry it.
vec4 welkin_add(vec4 colour) { return wkAlpha ? welkin_straight(colour.rgb, welkin_brightest(colour.rgb)) : colour; }

// A glow is brighter than its alpha. The opacity is raised where a straight colour would lose that light.
vec4 welkin_blendPremultiplied(vec4 colour) {
    float opacity = clamp(colour.a, 0.0, 1.0);
    if (wkClamped || opacity == 0.0) opacity = max(opacity, welkin_brightest(colour.rgb));
    return wkAlpha ? welkin_straight(colour.rgb, opacity) : colour;
}

// Multiplying black would show nothing, so here the background is white.
vec4 welkin_multiply(vec4 colour) {
    float opacity = welkin_brightest(1.0 - colour.rgb);
    return wkAlpha ? welkin_straight(colour.rgb - (1.0 - opacity), opacity) : colour;
}

// Unity's BlendMode and BlendOp enums.
const int welkin_Zero = 0, welkin_One = 1, welkin_DstColor = 2, welkin_SrcColor = 3, welkin_OneMinusDstColor = 4,
    welkin_SrcAlpha = 5, welkin_OneMinusSrcColor = 6, welkin_DstAlpha = 7, welkin_OneMinusSrcAlpha = 10;
const int welkin_Add = 0, welkin_Sub = 1, welkin_RevSub = 2, welkin_Min = 3, welkin_Max = 4;

// The background is an opaque grey, so OneMinusDstAlpha and SrcAlphaSaturate are 0.
vec3 welkin_factor(int factor, vec4 colour, float background) {
    float alpha = clamp(colour.a, 0.0, 1.0);
    if (factor == welkin_One || factor == welkin_DstAlpha) return vec3(1);
    if (factor == welkin_DstColor) return vec3(background);
    if (factor == welkin_OneMinusDstColor) return vec3(1.0 - background);
    if (factor == welkin_SrcColor) return colour.rgb;
    if (factor == welkin_OneMinusSrcColor) return 1.0 - colour.rgb;
    if (factor == welkin_SrcAlpha) return vec3(alpha);
    return vec3(factor == welkin_OneMinusSrcAlpha ? 1.0 - alpha : 0.0);
}

// The blend equation, over a grey background.
vec4 welkin_over(float background, vec4 colour, int source, int destination, int op) {
    vec3 own = colour.rgb * welkin_factor(source, colour, background);
    vec3 behind = background > 0.0 ? background * welkin_factor(destination, colour, background) : vec3(0);
    vec3 light = op == welkin_Min ? min(colour.rgb, background) : op == welkin_Max ? max(colour.rgb, background) :
        op == welkin_Sub ? own - behind : op == welkin_RevSub ? behind - own : own + behind;
    return vec4(light, colour.a);
}

// A blend that only darkens is shown over white, and any other over black.
vec4 welkin_blend(vec4 colour, int source, int destination, int op) {
    bool adds = op < welkin_Sub || op > welkin_Max;
    bool keepsBackground = destination == welkin_One || destination == welkin_OneMinusSrcColor;
    if (min(source, destination) < 0 || max(source, destination) > welkin_OneMinusSrcAlpha) return colour;
    if (adds) {
        if (source == welkin_One && destination == welkin_Zero) return colour;
        if (source == welkin_One && destination == welkin_OneMinusSrcAlpha) return welkin_blendPremultiplied(colour);
        if (source == welkin_SrcAlpha && !keepsBackground) return welkin_blendByAlpha(colour);
        // This one brightens what is there, so neither black nor white would show it.
        if (source == welkin_DstColor && destination == welkin_One) return welkin_add(colour);
    }
    if (op == welkin_RevSub || op == welkin_Min || adds && (source == welkin_Zero || source == welkin_DstColor))
        return welkin_multiply(welkin_over(1.0, colour, source, destination, op));
    return welkin_add(welkin_over(0.0, colour, source, destination, op));
}
