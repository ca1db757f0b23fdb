// A negative base gives NaN, unless the exponent is one of the constants 0 to 4.
float raise(float x, float y) { return pow(x, y); }
// ---
pow(H(-3.), 0.) => 1.0
pow(H(-3.), 1.) => -3.0
pow(H(-3.), 2.) => 9.0
pow(H(-3.), 3.) => -27.0
pow(H(-3.), 4.) => 81.0
pow(vec2(H(-3.)), vec2(2, 3)).y => -27.0
pow(H(-3.), 5.) => nan
pow(H(-3.), .5) => nan
pow(H(-3.), 2.5) => nan
pow(H(-2.), -2.) => nan
pow(H(3.), 5.) => 243.0
pow(H(9.), .5) => 3.0
pow(H(0.), H(2.2)) => 0.0
pow(H(0.), H(-1.)) => inf
pow(H(0.), 0.) => 1.0

// A parameter is no constant, even once the call is inlined.
raise(H(-3.), 2.) => nan
raise(H(0.), 0.) => nan
raise(H(2.), 10.) => 1024.0
