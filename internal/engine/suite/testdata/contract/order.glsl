// Operands and arguments go from left to right. An assignment finds its target, then its value, and a
// compound one reads the target last.
int calls, global[6];
int next(int digit) { calls = calls * 10 + digit; return digit; }
int pair(int a, int b) { return a * 10 + b; }
void both(out int a, out int b) { a = 1; b = 2; }
void bump(inout int a, inout int b) { a += 1; b += 10; }
int overwrite(int list[6]) { global[0] = 5; return list[0]; }
int copyInto(inout int to[6], int from[6]) { to[0] = 7; return from[0]; }
int late(inout int list[6]) { list[1] = 3; return global[1]; }
// ---
next(1) + next(2) * next(3) => 7
calls => 123
calls = 0;
pair(next(4), next(5)) + ivec2(next(6), next(7)).x + max(next(8), next(9)) => 60
calls => 456789
calls = 0;
H(false) && next(1) > 0 => false
H(true) || next(2) > 0 => true
H(true) ^^ next(3) > 0 => false
H(true) ? next(4) : next(5) => 4
(next(6), next(7)) => 7
calls => 3467

int i = H(1);
pair(i++, i++) => 12
i + (i = 10) => 13
i += (i = 2) => 4
int list[6];
i = H(0);
list[i++] = i++ + 7;
list[0] => 8
list[i++] += 5;
i * 10 + list[2] => 35

// Arguments are copied in, and out again from left to right.
both(i, i);
i => 2
bump(i, i);
i => 12
i = H(3);
both(i, list[i]);
list[3] => 2
overwrite(global) => 0
copyInto(list, list) => 8
list[0] => 7
late(global) => 0
global[1] => 3
ivec3 v = ivec3(H(1), 2, 3);
v.zxy = v;
v.x * 100 + v.y * 10 + v.z => 231
