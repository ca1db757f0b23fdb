package host

import (
	"github.com/welkin-gfx/welkin/internal/host/unity"
	"github.com/welkin-gfx/welkin/internal/lang"
)

// fromUnity reads ShaderLab or bare Cg.
func (a *assembly) fromUnity(file lang.File) error {
	shader, err := unity.Load(file, unity.Options{Defines: a.options.Defines, Include: a.options.include})
	if err != nil {
		return err
	}
	a.Image = &Pass{Unit: shader.Unit, Inputs: map[string]Input{}}
	return nil
}
