// Arithmetic reads and writes a denormal as a zero of its sign, and zeros keep their signs.
// ---
DENORMAL + DENORMAL => 0.0
DENORMAL * H(1e30) => 0.0
DENORMAL * 1. => 0.0
-DENORMAL * 1. => -0.0
DENORMAL - 0. => 0.0
H(1.) / DENORMAL => inf
sqrt(-DENORMAL) => -0.0
ceil(DENORMAL) => 0.0
floor(-DENORMAL) => -0.0
max(DENORMAL, H(-1.)) => 0.0
sign(DENORMAL) => 0.0
DENORMAL == H(0.) => true
DENORMAL > H(0.) => false
bool(DENORMAL) => false
H(1e-30) * H(1e-10) => 0.0
H(-1e-30) * H(1e-10) => -0.0
FLOAT(0x00800000u) * H(.5) => 0.0
FLOAT(0x00800001u) - FLOAT(0x00800000u) => 0.0
FLOAT(0x01000000u) / 2. => 0x00800000

H(-0.) + 0. => 0.0
H(-0.) - 0. => -0.0
H(-3.) * 0. => -0.0
0. - H(0.) => 0.0
-H(0.) => -0.0
abs(H(-0.)) => 0.0
H(-0.) == H(0.) => true
ceil(H(-.5)) => -0.0
H(1.) / H(0.) => inf
H(1.) / H(-0.) => -inf
H(3e38) * H(2.) => inf

// Every float has 32 bits.
lowp float low = H(16777215.);
mediump float medium = H(1.) + H(1.1920929e-7);
low => 16777215.0
medium => 0x3f800001
mediump int count = H(2000000000);
count + 1 => 2000000001
