int calls;
float twice(float x) { x *= 2.0; return x; }
float counted(float x) { calls++; return x; }
float throughOthers(float x) { return counted(x); }
float moved(inout float x) { return x += 1.0; }
float cut(float x) { if (x < 0.0) discard; return x; }
void nothing() {}
#define CHECKED(x) (x)
void main() {
    vec3 v = gl_FragCoord.xyz;
    normalize(v); // WARN never used
    v.x == 1.0; // WARN never used
    v + 1.0; // WARN never used
    twice(v.x); // WARN never used
    throughOthers(v.x);
    moved(v.x);
    cut(v.x);
    nothing();
    modf(v.x, v.y);
    v.x > 0.0 ? v.y++ : v.z;
    CHECKED(v + 1.0);
}
