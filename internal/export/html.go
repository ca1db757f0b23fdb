package export

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

var (
	//go:embed page.html.tmpl
	pageTemplate string
	//go:embed player.js
	playerScript string
)

// stillFrame is what a page shows until the shader is drawn, and where it cannot be.
var stillFrame = render.Frame{Width: 960, Height: 540, Rate: 60}

// HTML returns a page that plays a program in WebGL 2 and needs no other file, and what the page cannot keep.
// For #iKeyboard to work there, the program must have been loaded with Keys.
func HTML(path string, program *shader.Program, controls bool) (File, diag.List, error) {
	description, warnings, err := Describe(program)
	if err != nil {
		return File{}, nil, err
	}
	return File{path, func(ctx context.Context, w io.Writer) error {
		still, err := stillOf(ctx, program)
		if err != nil {
			return err
		}
		return template.Must(template.New("page").Parse(pageTemplate)).Execute(w, map[string]any{
			"Title": title(program), "Still": still,
			"Player": template.JS(playerScript), "Description": description, "Controls": controls,
		})
	}}, warnings, nil
}

// stillOf draws a program's first frame.
func stillOf(ctx context.Context, program *shader.Program) (template.URL, error) {
	r, err := render.New(program, render.Options{})
	if err != nil {
		return "", err
	}
	picture := r.NewPicture(stillFrame.Width, stillFrame.Height)
	if err := r.Draw(ctx, stillFrame, picture); err != nil {
		return "", fmt.Errorf("cannot draw the page's still: %w", err)
	}
	var file bytes.Buffer
	err = imageio.Encode(&file, imageio.JPEG, picture, imageio.Options{Quality: 80})
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err
}
