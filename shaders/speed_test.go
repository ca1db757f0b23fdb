package shaders_test

import (
	"fmt"
	"testing"

	"github.com/ojrac/opensimplex-go"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// Both sides fill the same square of floats on one thread; in 3D it slants through all three axes.
// With one sample a pixel, much of our time goes on delivering RGBA floats. With sixteen, as a
// real shader takes, it goes on the noise.
func BenchmarkSimplex(b *testing.B) {
	const side = 256
	peer := opensimplex.New(0)
	for _, samples := range []int{1, 16} {
		for i, point := range []string{"p", "vec3(p, 0.3 * (p.x + p.y))"} {
			axes := i + 2
			run := func(name string, fill func()) {
				b.Run(fmt.Sprintf("%dD/samples=%d/%s", axes, samples, name), func(b *testing.B) {
					for b.Loop() {
						fill()
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*side*side*samples), "ns/sample")
				})
			}

			renderer, err := shadertest.Compile(fmt.Sprintf(`#include <welkin/simplex.glsl>
				void mainImage(out vec4 colour, vec2 at) {
					vec2 p = at / 32.0;
					float sum = 0.0;
					for (int i = 0; i < %d; i++, p += 0.01) sum += wkSimplex(%s);
					colour = vec4(sum);
				}`, samples, point), render.Options{Threads: 1, Floats: true})
			if err != nil {
				b.Fatal(err)
			}
			picture := renderer.NewPicture(side, side)
			run("welkin", func() {
				if err := renderer.Draw(b.Context(), shadertest.Size(side, side), picture); err != nil {
					b.Error(err)
				}
			})

			sums := make([]float32, side*side)
			run("opensimplex-go", func() {
				for i := range sums {
					x, y, sum := float64(i%side)/32, float64(i/side)/32, 0.0
					for range samples {
						if axes == 2 {
							sum += peer.Eval2(x, y)
						} else {
							sum += peer.Eval3(x, y, 0.3*(x+y))
						}
						x, y = x+0.01, y+0.01
					}
					sums[i] = float32(sum)
				}
			})
		}
	}
}
