const float BIG = 24634.63;
float plain(float n) { return fract(sin(n) * 43758.5453); } // WARN 43759 times
vec2 turned(vec2 p) { return fract(vec2(4000.0, 5000.0) * cos(p) + 0.5); } // WARN 4000 times
float named(float n) {
    float wave = sin(n);
    return fract(wave * BIG); // WARN 24635 times
}
#define HASH(n) fract(sin(n) * 1e4)
float first(float n) { return HASH(n); } // WARN 10000 times
float stripes(float n) { return fract(sin(n) * 4.0); }
float fast(float n) { return fract(sin(n * 5000.0)); }
float apart(float n) { return fract(sin(n) + n * 5000.0); }
void main() {}
