// Package portable has elementary functions that give the same bits on every processor, for Go code that decides a
// pixel. Those of package math do not, since Go fuses a product with a sum on some processors. Converting a product,
// as in float64(a*b)+c, prevents that. These are plain series: slow, and good to about 12 digits.
package portable

import "math"

// terms is enough for each series over the range that it is given.
const terms = 20

// Exp returns e to the power of x, which must lie within ±700.
func Exp(x float64) float64 {
	twos := math.Round(x / math.Ln2)
	rest, sum := x-float64(twos*math.Ln2), 1.0
	for n := float64(terms); n > 0; n-- {
		sum = 1 + rest*sum/n
	}
	return math.Ldexp(sum, int(twos))
}

// Pow returns x to the power of y, for an x that is not negative and a y that is positive.
func Pow(x, y float64) float64 {
	if x == 0 {
		return 0
	}
	return Exp(float64(y * Log(x)))
}

// Log returns the natural logarithm of a positive number.
func Log(x float64) float64 {
	fraction, twos := math.Frexp(x)
	t := (fraction - 1) / (fraction + 1)
	return float64(2*oddSeries(t, t*t)) + float64(float64(twos)*math.Ln2)
}

// oddSeries returns t × (1 + step/3 + step²/5 + ...), which is atanh(t) if step is t², and atan(t) if it is -t².
func oddSeries(t, step float64) float64 {
	sum := 0.0
	for n := 2*terms + 1; n > 0; n -= 2 {
		sum = 1/float64(n) + float64(step*sum)
	}
	return float64(t * sum)
}

// Sin returns the sine of an angle in degrees.
func Sin(degrees float64) float64 {
	x, sum := math.Remainder(degrees, 360)*math.Pi/180, 1.0
	for n := 2 * terms; n > 0; n -= 2 {
		sum = 1 - x*x*sum/float64(n*(n+1))
	}
	return float64(x * sum)
}

// Cos returns the cosine of an angle in degrees.
func Cos(degrees float64) float64 { return Sin(90 - float64(degrees)) }

// Atan2 returns the angle of the point (x, y), in degrees from -180 to 180.
func Atan2(y, x float64) float64 {
	if x < 0 {
		return math.Copysign(180, y) - Atan2(y, -x)
	} else if x == 0 && y == 0 {
		return 0
	}
	// Adding the length to x halves the angle. Doing that twice makes the series quick.
	for range 2 {
		x += math.Sqrt(float64(x*x) + float64(y*y))
	}
	t := y / x
	return oddSeries(t, -t*t) * 4 * 180 / math.Pi
}
