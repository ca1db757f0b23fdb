// Keeps the first assertion that fails. The query is a point's number times PARTS, plus the part that is wanted:
// 0 is the assertion's number from 1 and its tolerance, 1 and 2 are its values, and the rest are the point's numbers.
vec4 reading;
bool failed;

void check(int assertion, bool holds, vec4 got, vec4 want, float tolerance) {
    if (holds || failed || discarded) return;
    failed = true;
    int part = query % PARTS;
    if (part < 3) reading = part == 0 ? vec4(assertion, tolerance, 0, 0) : part == 1 ? got : want;
}

bool near(vec4 got, vec4 want, float tolerance) {
    for (int i = 0; i < 4; i++) {
        if (got[i] != want[i] && !(abs(got[i] - want[i]) <= tolerance)) return false;
    }
    return true;
}

void nothing() {}

// One of the point's numbers. The first half of the points lie within 1 of the origin, and the rest within 10.
float number(int slot, int kind) {
    int point = query / PARTS;
    uint hash = uint(point * PARTS + slot + 1);
    for (int i = 0; i < 3; i++) hash = (hash ^ hash >> 15) * 0x9E3779B1u;
    float x = ((float(hash >> 9) + 0.5) / 4194304.0 - 1.0) * (2 * point < POINTS ? 1.0 : 10.0);
    if (kind == BOOL) x = step(0.0, x);
    if (kind == INT || kind == UINT) x = trunc(10.0 * (kind == UINT ? abs(x) : x));
    if (query % PARTS == 3 + slot) reading = vec4(x);
    return x;
}
