package studio

import (
	"fmt"
	"hash/crc32"
	"time"

	"github.com/welkin-gfx/welkin/internal/export"
	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// The size of the frame on which the page's WebGL and welkin are compared.
const trialWidth, trialHeight = 256, 144

type webGLRequest struct {
	Pictures string `json:"pictures"` // those that the page has, as an earlier answer named them
	Trial    bool   `json:"trial"`    // it wants a frame to compare with
}

type webGLResult struct {
	Revision    int                 `json:"revision"`
	Description *export.Description `json:"description"`
	Pictures    string              `json:"pictures"`
}

// A trial describes a frame that the page is to draw too, after the one before it.
type trial struct {
	Index   int        `json:"index"`
	Mouse   [4]float64 `json:"mouse"`
	Seconds float64    `json:"seconds"` // that welkin took
}

// webGL gives the page the latest build, as the player of HTML exports takes it.
func (s *session) webGL(j job, r webGLRequest) (*webGLResult, error) {
	spec, err := s.player.next()
	if err != nil {
		return nil, err
	}
	if r.Trial {
		if err := sendTrial(j, spec); err != nil {
			return nil, err
		}
	}
	result := &webGLResult{Revision: spec.build.Revision}
	result.Description, err = export.DescribeDraft(spec.build.program, func(pictures []*shader.Picture) bool {
		result.Pictures = digestOf(pictures)
		return result.Pictures == r.Pictures
	})
	return result, err
}

// sendTrial draws a frame a second ahead, since many shaders start out blank. An endless loop is caught here, before a
// GPU meets it.
func sendTrial(j job, spec frameSpec) error {
	renderer, err := render.New(spec.build.program, spec.build.snapshot.config.Render)
	if err != nil {
		return err
	}
	spec.input.clearEvents(spec.input)
	frame := spec.frame(trialWidth, trialHeight).AtIndex(spec.index + frameRate)
	// The first frame also draws the tables, so it is not timed.
	if _, err := lab.Draw(j, renderer, frame.AtIndex(frame.Index-1)); err != nil {
		return err
	}
	start := time.Now()
	picture, err := lab.Draw(j, renderer, frame)
	if err == nil {
		j.send(message{Body: trial{frame.Index, frame.Mouse, time.Since(start).Seconds()}, Width: picture.Width, Height: picture.Height, pixels: picture.Bytes})
	}
	return err
}

func digestOf(pictures []*shader.Picture) (digest string) {
	for _, p := range pictures {
		sum := crc32.NewIEEE()
		layers, _ := p.Layers() // the description reports any error
		film.SumLayers(sum, layers)
		digest += fmt.Sprintln(p.Layout, p.Media.Flip, sum.Sum32())
	}
	return digest
}
