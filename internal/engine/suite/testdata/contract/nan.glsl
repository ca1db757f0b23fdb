// min and max ignore a NaN. Arithmetic makes one NaN only, whatever the processor's own would be.
float through(float x) { return x; }
// ---
min(NAN, H(2.)) => 2.0
min(H(2.), NAN) => 2.0
min(NAN, 2.) => 2.0
min(2., NAN) => 2.0
min(0., NAN) => 0.0
max(NAN, H(-2.)) => -2.0
max(H(-2.), NAN) => -2.0
max(-2., NAN) => -2.0
max(NAN, NAN) => nan
min(FLOAT(0xff800001u), H(2.)) => 2.0
min(FLOAT(0xffc12345u), FLOAT(0xffc12345u)) => nan
clamp(NAN, H(.25), H(1.)) => 0.25
clamp(NAN, 0., 1.) => 0.0
clamp(H(5.), NAN, H(1.)) => 1.0
clamp(H(-5.), H(1.), NAN) => 1.0
clamp(H(0.), H(2.), H(1.)) => 1.0
smoothstep(0., 1., NAN) => 0.0
step(H(0.), NAN) => 0.0
sign(NAN) => 0.0

NAN == NAN => false
NAN != NAN => true
NAN < H(1.) => false
NAN >= H(1.) => false
!(NAN < H(1.)) => true
vec2(NAN) == vec2(NAN) => false
bool(NAN) => true
isnan(INF - INF) => true

H(0.) / H(0.) => nan
INF - INF => nan
INF * H(0.) => nan
INF * 0. => nan
INF * H(0.) + H(1.) => nan
sqrt(H(-1.)) => nan
log(H(-1.)) => nan
sin(INF) => nan
cos(FLOAT(0xffc00001u)) => nan
mod(H(1.), H(0.)) => nan
normalize(vec2(H(0.))).x => nan
FLOAT(0xffc12345u) + H(1.) => nan
FLOAT(0xffc12345u) * 1. => nan
FLOAT(0xffc12345u) - 0. => nan
floor(FLOAT(0xff800001u)) => nan
packHalf2x16(vec2(sqrt(H(-1.)), -NAN)) => 0x7e007e00
floatBitsToInt(sqrt(H(-1.))) < 0 => false

// Negation flips a bit, and so is the same everywhere too.
-sqrt(H(-1.)) => 0xffc00000

// It stays that NaN by every road to a bit cast.
through(sqrt(H(-1.))) => nan
H(true) ? sqrt(H(-1.)) : 1. => nan
float kept[9];
kept[H(7)] = sqrt(H(-1.));
kept[H(7)] => nan
float carried = 1.;
for (int i = 0; i < H(3); i++) carried = sqrt(carried - 2.);
carried => nan
