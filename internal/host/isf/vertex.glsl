vec4 welkin_position;
vec2 welkin_corner;

void isf_vertShaderInit() {
    isf_FragNormCoord = welkin_corner;
    welkin_position = vec4(2.0 * welkin_corner - 1.0, 0.0, 1.0);
}

// How much each corner of a triangle counts at this pixel, before the division by their sum. One is negative outside it.
// This is Olano and Greer's rasterising in homogeneous coordinates, which needs no clipping.
vec3 welkin_shares(vec4 a, vec4 b, vec4 c) {
    return inverse(mat3(a.xyw, b.xyw, c.xyw)) * vec3(2.0 * v_texcoord - 1.0, 1.0);
}

// The weights of the quad's four corners at this pixel, or zeros if neither of its triangles covers it.
vec4 welkin_weights(vec4 corners[4]) {
    const vec3 edge = vec3(-1e-6); // so that no pixel falls between the triangles
    vec3 lower = welkin_shares(corners[0], corners[1], corners[2]), upper = welkin_shares(corners[1], corners[2], corners[3]);
    if (all(greaterThanEqual(upper, edge))) return vec4(0.0, upper / (upper.x + upper.y + upper.z));
    if (all(greaterThanEqual(lower, edge))) return vec4(lower / (lower.x + lower.y + lower.z), 0.0);
    return vec4(0.0);
}
