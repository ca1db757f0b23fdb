float never, elsewhere, otherPass;
void give(out float x) { x = 1.0; elsewhere = 2.0; }
void maybe(inout float x) { x = 1.0; }
void adds(out float x) { x += 1.0; } // WARN 'x' is read
float uncalled() { return otherPass; }
void mainImage(out vec4 colour, vec2 p) {
    colour *= 0.0;
    float sum;
    for (int i = 0; i < 4; i++) {
        if (p.x > 9.0) break;
        sum += p.y; // WARN 'sum' is read
    }
    for (int i; i < 4; i++) {} // WARN 'i' is read
    float self;
    self = self + 1.0; // WARN 'self' is read
    float previous;
    for (int i = 0; i < 4; i++) {
        if (i > 0) colour += previous;
        previous = p.x;
    }
    float early;
    for (int i = 0; i < 4; i++) {
        colour += early; // WARN 'early' is read
        early = p.x;
    }
    float sometimes, given, perhaps, whole, next, tested;
    if (p.x > 1.0) sometimes = 1.0;
    give(given);
    maybe(perhaps);
    modf(p.x, whole);
    for (int i = 0; i < 4; colour += next) next = float(i++);
    do tested = 1.0; while (tested < 0.0);
    colour += sometimes + given + perhaps + whole + elsewhere;
    colour += never; // WARN 'never' is read
    vec3 part;
    part.xy = p;
    colour.xyz += part;
    colour += part.z; // WARN this part of 'part'
    float table[2];
    table[0] = 1.0;
    colour += table[int(p.x)];
}
