package host

import (
	"github.com/welkin-gfx/welkin/internal/host/unity"
	"github.com/welkin-gfx/welkin/internal/lang"
)

// parseUnity reads ShaderLab or bare Cg.
func parseUnity(file lang.File, options Options) (*Shader, error) {
	shader, err := unity.Load(file, unity.Options{Defines: options.Defines, Include: options.include})
	if err != nil {
		return nil, err
	}
	return &Shader{Image: Pass{Unit: shader.Unit}}, nil
}
