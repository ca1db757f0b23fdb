// Moves keep every bit, of denormals and of signalling NaNs too: shaders pack integers into floats.
struct Box { vec2 pair; float list[6]; };
const float table[5] = float[5](0., uintBitsToFloat(1u), uintBitsToFloat(0xff800001u), 0., 0.);
float global;
void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
Box boxed(float x) { Box b; b.list[H(4)] = x; return b; }
// ---
float small = FLOAT(5u), odd = FLOAT(0xff800001u);
small => 5
odd => 0xff800001
H(true) ? small : odd => 5
H(false) ? small : odd => 0xff800001
mix(small, odd, H(true)) => 0xff800001
mix(small * 2., odd, H(true)) => 0xff800001
vec3(odd, 0, small).zyx[H(2)] => 0xff800001
transpose(mat2(0, odd, small, 0))[H(0)][H(1)] => 5
boxed(odd).list[H(4)] => 0xff800001
table[H(1)] => 1
table[H(2)] => 0xff800001
-small => 0x80000005
abs(odd) => 0x7f800001
for (int i = 0; i < H(3); i++) swap(small, odd);
small => 0xff800001
if (H(true)) global = odd; else global = odd + 1.;
global => 5
floatBitsToInt(intBitsToFloat(H(-1))) => -1
