vec2 slope(vec2 cell) { return cos(cell * 7.0); }
struct Pair { vec2 a; vec3 b; };
void main() {
    vec2 p = gl_FragCoord.xy;
    vec3 corners = vec3(dot(p, slope(p)), dot(p, slope(p + 0.5)), slope(p + 1.0)); // WARN only 1 of this vec2's 2
    vec3 mended = vec3(dot(p, slope(p)), dot(p, slope(p + 0.5)), dot(p, slope(p + 1.0)));
    mat2 turn = mat2(p, corners); // WARN only 2 of this vec3's 3
    vec2 narrowed = vec2(corners);
    mat2 corner = mat2(mat3(1.0));
    Pair pair = Pair(p, corners);
    gl_FragColor = vec4(p, p);
}
