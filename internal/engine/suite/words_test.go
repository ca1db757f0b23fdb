package suite

import "math"

const signBit = 1 << 31

// edgeWords are where float and integer ops change their behaviour.
var edgeWords = func() []uint32 {
	words := []uint32{2, 3, 7, 8, 16, 31, 32, 33, 255, 256, 0x1000001, 0xfffffffe, 0xfffffff9, 0xffffffe0}
	for _, size := range []uint32{0, 1, 0x7fffff, 0x800000, 0x800001, 0x3effffff, 0x3f7fffff, 0x3f800001, 0x4affffff, 0x4effffff,
		0x7f000000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff} {
		words = append(words, size, size|signBit)
	}
	for _, x := range []float32{0.5, 1, 1.5, 2, 2.5, 3, 0x1p23, 0x1p31, 0x1p-63} {
		words = append(words, math.Float32bits(x), math.Float32bits(-x))
	}
	return words
}()

// hardWords returns three operands, most of them chosen to fall beside a tie or a threshold.
func hardWords(w *writer) [3]uint32 {
	bits := func(x float64) uint32 { return math.Float32bits(float32(x)) }
	sign := func() uint32 { return w.Uint32() & signBit }
	near := func(x float64) uint32 { return bits(x) + w.Uint32N(5) - 2 ^ sign() }
	number := func(exponent int) float64 { return float64(float32(math.Ldexp(1+w.Float64(), exponent))) }
	exponent := w.IntN(60) - 30
	switch w.IntN(10) {
	case 0: // a product at the smallest normal number
		x := number(-w.IntN(100) - 5)
		return [3]uint32{bits(x), near(0x1p-126 / x), pick[uint32](w, 0, signBit, 1)}
	case 1: // a quotient there
		y := number(w.IntN(100) + 5)
		return [3]uint32{near(0x1p-126 * y), bits(y), 0}
	case 2: // a sum there
		x := number(-125)
		return [3]uint32{near(x), near(x - 0x1p-126), 0}
	case 3: // a fused sum there
		return [3]uint32{near(0x1p-75), near(math.Ldexp(1, -73-w.IntN(5))), near(0x1p-126)}
	case 4: // a product just short of half the addend's last place, which a float64 sum would round to a tie
		k := float64(w.IntN(200)) * 0x1p-23
		return [3]uint32{bits(1+k) ^ sign(), bits(math.Ldexp(1-k, exponent-24)), near(number(exponent))}
	case 5: // a product that is a tie, and an addend that only breaks it
		return [3]uint32{bits(float64(4097 + 2*w.IntN(800))), bits(float64(4097+2*w.IntN(800))) ^ sign(), near(number(-70))}
	case 6: // cancellation
		x, y := number(exponent), number(0)
		return [3]uint32{near(x), near(y), near(x * y)}
	case 7: // whole numbers and halves
		return [3]uint32{near(float64(1+w.IntN(2<<w.IntN(24))) / 2), w.Uint32N(40), w.Uint32()}
	case 8: // an integer quotient that is nearly exact
		y := uint32(int32(w.Uint32()) >> w.IntN(31))
		return [3]uint32{y*w.Uint32N(1<<w.IntN(16)) + w.Uint32N(3) - 1, y, w.Uint32()}
	}
	return [3]uint32{w.Uint32(), w.Uint32(), w.Uint32()}
}

// operandRows returns rows of three operands. Those at the start of each round meet every pair of edge
// words once len(edgeWords) rounds have gone by.
func operandRows(w *writer, round, count int) (operands [3][]uint32) {
	for i := range count {
		row := hardWords(w)
		if i < len(edgeWords) {
			row = [3]uint32{edgeWords[i], edgeWords[(i+round)%len(edgeWords)], pick(w, edgeWords...)}
		}
		for k, word := range row {
			operands[k] = append(operands[k], word)
		}
	}
	return operands
}
