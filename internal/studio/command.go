package studio

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

type command struct {
	Line  string   `json:"line"` // empty if the shader is not in a file as it stands
	Taken bool     `json:"taken"`
	Notes []string `json:"notes"` // those that are known beforehand
}

// command returns the line that repeats an export, from the folder in which the studio was started.
func (s *session) command(o exportRequest) (command, error) {
	p, err := s.plan(o)
	if err != nil {
		return command{}, err
	}
	shown, _ := s.player.last() // the plan has checked it
	project, result := s.editor.project, command{Taken: p.taken, Notes: p.notes(shown.build.program.Warnings)}
	if len(o.Drafts) > 0 || project.text != nil && !isScene(project.name) {
		return result, nil
	}
	notAFlag := func(path string) string {
		if strings.HasPrefix(path, "-") {
			return "./" + path
		}
		return path
	}
	verb, flags := "render", p.renderFlags()
	if p.target != "" {
		verb, flags = "export", p.exportFlags()
	}
	words := slices.Concat([]string{"welkin", verb, notAFlag(project.name), "-o", notAFlag(p.path)}, flags, project.config.Flags)
	for _, setting := range p.Settings {
		words = append(words, "--set", setting)
	}
	for i, word := range words {
		// The library leaves alone a # that would begin a comment.
		if words[i] = shellquote.Join(word); strings.HasPrefix(words[i], "#") {
			words[i] = `\` + words[i]
		}
	}
	result.Line = strings.Join(words, " ")
	return result, nil
}

func (p *exportPlan) renderFlags() []string {
	words := []string{"--size", fmt.Sprintf("%dx%d", p.Width, p.Height)}
	if p.Projection != "" {
		words = append(words, "--projection", string(p.Projection))
	}
	if p.first.Index > 0 {
		words = append(words, "--frame", strconv.Itoa(p.first.Index))
	}
	if p.frames > 0 {
		words = append(words, "--frames", strconv.Itoa(p.frames), "--fps", fmt.Sprint(p.Rate))
	}
	if p.fade > 0 {
		words = append(words, "--loop")
	}
	if p.Samples > 1 {
		words = append(words, "--samples", strconv.Itoa(p.Samples))
	}
	if mouse := p.first.Mouse; mouse != [4]float64{} {
		words = append(words, "--mouse", fmt.Sprintf("%v,%v,%v,%v", mouse[0], mouse[1], mouse[2], mouse[3]))
	}
	return words
}

func (p *exportPlan) exportFlags() []string {
	words := []string{"--to", p.target}
	if p.target == "html" && p.NoControls {
		words = append(words, "--no-controls")
	}
	if p.target == "unity" && p.URP {
		words = append(words, "--pipeline", "urp")
	}
	if p.target == "unity" && p.Skybox {
		words = append(words, "--skybox")
	}
	return words
}
