// Query 0 asks for a pixel's work. Query n asks for the n-th four of its counters.
vec4 reading;

bvec4 asked(int counter) {
    return equal(ivec4(0, 1, 2, 3), ivec4(discarded ? -1 : counter + 4 - 4 * query));
}

void count(int counter, float work) {
    reading += vec4(asked(counter));
    reading.x += query == 0 && !discarded ? work : 0.0;
}

// The counter keeps the most iterations that a loop has had in one run.
void iterate(int counter, inout float iterations) {
    iterations++;
    reading = mix(reading, max(reading, iterations), asked(counter));
}
