package unity

import (
	"embed"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
)

//go:embed builtin
var builtins embed.FS

func builtin(name string) string {
	text, err := builtins.ReadFile("builtin/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// HeaderPrefix begins the names of the files that stand in for Unity's own.
const HeaderPrefix = "<unity>/"

func header(name string) lang.File {
	return lang.File{Name: HeaderPrefix + name, Text: []byte(builtin(name))}
}

// headers gives, for the names of Unity's own files in lower case, the one of ours that stands in.
var headers = map[string]string{
	"hlslsupport.cginc": "HLSLSupport.cginc", "unityshadervariables.cginc": "HLSLSupport.cginc",
	"unitycg.cginc": "UnityCG.cginc", "unityui.cginc": "UnityCG.cginc", "unityinstancing.cginc": "UnityCG.cginc",
	"unityshaderutilities.cginc": "UnityCG.cginc", "unitylightingcommon.cginc": "UnityCG.cginc",
	"unitycustomrendertexture.cginc": "UnityCustomRenderTexture.cginc",
	"lighting.cginc":                 "UnityCG.cginc", "autolight.cginc": "UnityCG.cginc", "unitystandardbrdf.cginc": "UnityCG.cginc",
	"unitystandardutils.cginc": "UnityCG.cginc", "unitycg.glslinc": "UnityCG.glslinc",
}

// packageHeaders is the same for the files of the scriptable pipelines that an unlit shader or an image effect needs.
var packageHeaders = map[string]string{
	"core.hlsl": "Core.hlsl", "common.hlsl": "Core.hlsl", "spacetransforms.hlsl": "Core.hlsl", "unityinstancing.hlsl": "Core.hlsl",
	"macros.hlsl": "Core.hlsl", "blit.hlsl": "Blit.hlsl",
	"declaredepthtexture.hlsl": "DeclareDepthTexture.hlsl", "declareopaquetexture.hlsl": "DeclareOpaqueTexture.hlsl",
}

var errPipeline = errors.New("it is part of Unity's render pipeline, and welkin draws one unlit quad")

// includer adds Unity's own files, and paths from the top of a project, to the places where find looks.
func includer(find lang.Includer) lang.Includer {
	return func(name, from string) (lang.File, error) {
		name = strings.ReplaceAll(name, `\`, "/")
		base, file, err := strings.ToLower(path.Base(name)), lang.File{}, fs.ErrNotExist
		// A project's copy of UnityCG.cginc would need the rest of Unity.
		if base != "unitycg.cginc" && !strings.HasPrefix(from, HeaderPrefix) {
			if file, err = find(name, from); err == nil {
				return file, nil
			}
			absolute, _ := filepath.Abs(from)
			if at := strings.LastIndex(filepath.ToSlash(absolute), "/Assets/"); at >= 0 && strings.HasPrefix(name, "Assets/") {
				return find(absolute[:at+1]+name, from)
			}
		}
		switch inPackage := strings.HasPrefix(name, "Packages/com.unity."); {
		case headers[base] != "":
			return header(headers[base]), nil
		case inPackage && packageHeaders[base] != "":
			return header(packageHeaders[base]), nil
		case inPackage || strings.HasPrefix(name, "Unity") && strings.HasSuffix(name, ".cginc"):
			err = errPipeline
		}
		return file, err
	}
}
