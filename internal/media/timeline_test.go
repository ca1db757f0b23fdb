package media

import (
	"math"
	"testing"
)

func TestANearlySteadyClipShowsEachFrameOnce(t *testing.T) {
	for name, c := range map[string]struct {
		rate, tick float64
		start      func(exact float64) float64
	}{
		"milliseconds, from a late start": {30 / 1.001, 0.001, func(s float64) float64 { return math.Round(1000*s+0.4) / 1000 }},
		"a phone's jitter":                {30, 1.0 / 90000, func(s float64) float64 { return s + 0.002*math.Sin(1000*s) }},
		"a slow clock's jitter":           {29.8, 1.0 / 90000, func(s float64) float64 { return s + 0.002*math.Sin(1000*s) }},
	} {
		starts := make([]float64, 300)
		for i := range starts {
			starts[i] = c.start(float64(i) / c.rate)
		}
		line := steady(starts, 300/c.rate, c.tick)
		for i := range starts {
			if got := line.frameAt(float64(i) / c.rate); got != i {
				t.Errorf("%s: frame %d shows %d", name, i, got)
				break
			}
		}
	}
}

func TestDelaysThatDifferOnPurposeAreKept(t *testing.T) {
	if got := steady([]float64{0, 0.1, 0.21, 0.3}, 0.4, 0.01).frameAt(0.2); got != 1 {
		t.Errorf("frame %d shows before it starts", got)
	}
}
