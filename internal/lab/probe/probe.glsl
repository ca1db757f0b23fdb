// Keeps one of a pixel's visits to the spot that the query names, or combines them all.
#define FIRST -1
#define LAST -2
#define MIN -3
#define MAX -4
#define SUM -5
#define COUNT -6

vec4 reading = vec4(VISIT == COUNT ? 0.0 : uintBitsToFloat(NEVER));
int visits;

void visit(int spot, vec4 value) {
    if (discarded || SPOTS > 1 && spot != query) return;
    visits++;
#if VISIT == FIRST
    if (visits == 1) reading = value;
#elif VISIT == LAST
    reading = value;
#elif VISIT == SUM
    reading = visits == 1 ? value : reading + value;
#elif VISIT == COUNT
    reading = vec4(visits, 0.0, 0.0, 0.0);
#elif VISIT == MIN || VISIT == MAX
    // Unlike min and max, this keeps a NaN.
    bvec4 better = VISIT == MIN ? lessThan(value, reading) : greaterThan(value, reading);
    reading = visits == 1 ? value : mix(mix(reading, value, better), value, isnan(value));
#else
    if (visits == VISIT) reading = value;
#endif
}
