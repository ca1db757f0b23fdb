// A product written directly under a sum is not rounded first, and no other is fused.
// With a = 1 + 2^-12, a*a is 1 + 2^-11 + 2^-24, which rounds to b = 1 + 2^-11.
float square(float x) { return x * x; }
// ---
float a = H(1.000244140625), b = H(1.00048828125), one = H(1.);
a * a => 1.00048828125
a * a - b => 0x1p-24
b - a * a => -0x1p-24
-b + (a * a) => 0x1p-24
(vec2(a) * a - b).y => 0x1p-24
float sum = -b;
sum += a * a => 0x1p-24

// Of two products, the second.
b * one - a * a => -0x1p-24
a * a - b * one => 0.0

float product = a * a;
product - b => 0.0
square(a) - b => 0.0
-(a * a) + b => 0.0
a * a * 1. - b => 0.0

// Nothing is reassociated, and a quotient is not a product with a rounded reciprocal.
(H(1e8) + one) - H(1e8) => 0.0
(one + 1e8) - 1e8 => 0.0
H(3e38) * 2. * .5 => inf
H(5.) / 3. => 0x3fd55555
H(49.) / 49. => 1.0
mod(H(49.), 49.) => 0.0
mix(H(1e8), H(.1), H(1.)) => 0.1
mix(H(.1), H(1e8), H(0.)) => 0.1

// A dot or matrix product leaves out the terms that a constant zero multiplies.
dot(vec2(INF, 3), vec2(0, 2)) => 6.0
(mat2(1) * vec2(NAN, 3)).y => 3.0
