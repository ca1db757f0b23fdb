// Variables and out parameters start at zero, and indices are clamped.
struct Mixed { bool flag; mat2 m; int list[6]; };
const int primes[6] = int[6](2, 3, 5, 7, 11, 13);
Mixed global;
void untouched(out vec2 v) {}
void counted(out int n) { n++; }
float unfinished(bool early) { if (early) return 1.; }
int second(int list[6]) { list[0] = 9; return list[1]; }
// ---
global.flag => false
global.m[1][1] => 0.0
global.list[H(5)] => 0
vec2 v = vec2(H(3.));
untouched(v);
v.y => 0.0
int n = H(7);
counted(n);
n => 1
unfinished(H(false)) => 0.0

// Each pass through a loop has fresh ones.
int total = 0;
for (int i = 0; i < H(3); i++) {
	int scalar, few[3], many[300];
	total += ++scalar + ++few[H(1)] + ++many[H(299)];
}
total => 9
switch (H(1)) {
case 0: int skipped = 5;
case 1: total = skipped;
}
total => 0

// The checker refuses a bad index that is a constant expression, so these add a variable.
int none = 0;
int before = H(100), few[3] = int[3](1, 2, 3), many[6] = primes, after = H(200);
few[H(-1) + none] => 1
few[H(3) + none] => 3
many[H(0x80000000) + none] => 2
many[H(0x7fffffff) + none] => 13
many[H(0xffffffffu) + uint(none)] => 13
primes[H(-5) + none] => 2
primes[H(6) + none] => 13
ivec3(4, 5, 6)[H(9) + none] => 6
ivec3(4, 5, 6).zx[H(9) + none] => 4
mat2(1, 2, 3, 4)[H(2) + none][H(-1) + none] => 3.0
many[H(1000000) + none] = 17;
many[H(-1) + none] = 19;
many[5] * 100 + many[0] => 1719
before + after => 300

// Each index is clamped to its own array, not to the variable.
Mixed boxes[5];
boxes[H(1)].list[H(6) + none] = 1;
boxes[1].list[5] => 1
boxes[2].flag => false
second(many) + many[0] => 22
