package media

import (
	"encoding/binary"
	"math"

	"github.com/welkin-gfx/welkin/internal/portable"
)

// High dynamic range video is shown as an ordinary screen would show it. The curves are those of ITU-R
// BT.2100, and white is BT.2408's. ffmpeg's own filters for this need a library that many builds lack.
const (
	whiteNits = 203
	hlgNits   = 1000 // the screen that HLG is meant for
	// Light up to the knee, as a part of white, is kept as it is. What is brighter is eased in below 1.
	knee      = 0.6
	tableSize = 4096
)

// transfers give the light, from 0 to 1, that a signal stands for. The names are ffmpeg's.
var transfers = map[string]func(signal float64) float64{pq: pqLight, hlg: hlgLight}

const pq, hlg = "smpte2084", "arib-std-b67"

func pqLight(signal float64) float64 {
	const m1, m2, c1, c2, c3 = 2610.0 / 16384, 2523.0 / 32, 3424.0 / 4096, 2413.0 / 128, 2392.0 / 128
	e := portable.Pow(signal, 1/m2)
	return portable.Pow(max(e-c1, 0)/(c2-float64(c3*e)), 1/m1)
}

func hlgLight(signal float64) float64 {
	const a, b, c = 0.17883277, 0.28466892, 0.55991073
	if signal <= 0.5 {
		return signal * signal / 3
	}
	return (portable.Exp((signal-c)/a) + b) / 12
}

// A toneMapper turns PQ or HLG pixels into Rec. 709 ones.
type toneMapper struct {
	wideGamut bool
	light     [tableSize]float32 // by signal
	gain      [tableSize]float32 // from light to parts of white, by the square root of luminance
	level     [tableSize]float32 // by the square root of light
}

func newToneMapper(transfer string, wideGamut bool) *toneMapper {
	m := &toneMapper{wideGamut: wideGamut}
	for i := range tableSize {
		x := float64(i) / (tableSize - 1)
		m.light[i] = float32(transfers[transfer](x))
		if m.gain[i] = 10000.0 / whiteNits; transfer == hlg {
			const systemGamma = 1.2
			m.gain[i] = float32(portable.Pow(x*x, systemGamma-1) * hlgNits / whiteNits)
		}
		m.level[i] = float32(portable.Pow(x*x, 1/2.4))
	}
	return m
}

func rootIndex(x float32) int {
	return min(int(float32(float32(math.Sqrt(float64(x)))*(tableSize-1))+0.5), tableSize-1)
}

// convert fills out from RGBA with 16 bits a sample, little-endian.
func (m *toneMapper) convert(out []float32, in []byte) {
	for ; len(out) > 0; out, in = out[4:], in[8:] {
		light := func(channel int) float32 {
			return m.light[binary.LittleEndian.Uint16(in[2*channel:])/(1<<16/tableSize)]
		}
		r, g, b := light(0), light(1), light(2)
		// The conversions keep the products from being fused, so that every processor gives the same bits.
		mix := func(red, green, blue float32) float32 { return max(float32(red*r)+float32(green*g)+float32(blue*b), 0) }
		gain := m.gain[rootIndex(mix(0.2627, 0.6780, 0.0593))]
		if m.wideGamut { // from Rec. 2020's primaries to Rec. 709's
			r, g, b = mix(1.6605, -0.5876, -0.0728), mix(-0.1246, 1.1329, -0.0083), mix(-0.0182, -0.1006, 1.1187)
		}
		// Reinhard's curve, on the brightest channel, so that a highlight keeps its hue.
		if brightest := float32(gain * max(r, g, b)); brightest > knee {
			over := (brightest - knee) / (1 - knee)
			gain *= (knee + (1-knee)*over/(1+over)) / brightest
		}
		out[0], out[1], out[2], out[3] = m.level[rootIndex(gain*r)], m.level[rootIndex(gain*g)], m.level[rootIndex(gain*b)], float32(in[7])/255
	}
}
