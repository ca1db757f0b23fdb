package unity

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// cameraParameters describes the uniforms in camera.glsl.
var cameraParameters = map[string]string{
	"wkCameraPosition":  "Where the camera is.",
	"wkCameraDirection": "Which way the camera looks.",
	"wkCameraFov":       "The angle from the bottom of the view to its top, in degrees.",
	"wkCameraAspect":    "The view's width over its height, or 0 for the picture's own.",
}

// emptyScene has the textures that Unity's camera draws, as they are with nothing nearer than the far plane.
var emptyScene = map[string][4]float32{
	"_CameraDepthTexture": {1, 1, 1, 1}, "_LastCameraDepthTexture": {1, 1, 1, 1}, "_CameraDepthNormalsTexture": {0.5, 0.5, 1, 1},
	"_CameraMotionVectorsTexture": {0, 0, 0, 1}, "_ShadowMapTexture": {1, 1, 1, 1},
}

// sceneInputs returns the textures that Unity would draw from a scene.
func sceneInputs(grabbed []string) map[string]host.Input {
	inputs := map[string]host.Input{}
	for name, colour := range emptyScene {
		inputs[name] = host.Flat(texture.Flat, colour)
	}
	for _, name := range append([]string{"_CameraOpaqueTexture", "_BlitTexture"}, grabbed...) {
		inputs[name] = standIn(name, texture.Flat, textureColour("grey"), "the camera would bind a picture of the scene")
	}
	return inputs
}

// effectNames are the textures, and the functions in camera.glsl, that only a shader which looks into a scene needs.
var effectNames = []string{
	"_CameraDepthTexture", "_LastCameraDepthTexture", "_CameraDepthNormalsTexture",
	"welkin_cornerRays", "welkin_viewCornerRays", "welkin_clipToView",
}

// uses returns the names of the uniforms, the constants and the functions that some stages can reach, and the quad's NORMAL.
// Each has the first place where the user's own code names it, if it does.
func (l *linker) uses(stages []*tree.Func) map[string]diag.Span {
	found, seen := map[string]diag.Span{}, map[any]bool{}
	note := func(name string, at diag.Span) {
		if l.Log.Sources.IsSynthetic(at) {
			at = diag.Span{}
		}
		if found[name].Start == 0 {
			found[name] = at
		}
	}
	var queue []tree.Node
	follow := func(key any, node tree.Node) {
		if !seen[key] {
			seen[key], queue = true, append(queue, node)
		}
	}
	for _, f := range stages {
		follow(f, f.Body)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		tree.Walk(queue[0], func(node tree.Node) bool {
			switch n := node.(type) {
			case *tree.Ref:
				if v := n.Var; v.Storage == tree.Uniform || v.Storage == tree.Const {
					note(v.Name, n.At)
				} else if v.Storage == tree.Global && v.Init != nil {
					follow(v, v.Init)
				}
			case *tree.Call:
				if note(n.Func.Name, n.At); n.Func.Body != nil {
					follow(n.Func, n.Func.Body)
				}
			case *tree.Member:
				note(l.Fields(n.X.Type())[n.Field].Name, n.At)
			}
			return true
		})
	}
	return found
}

// setScene chooses the camera for some stages, and warns of what they would take from a scene. Libraries name such
// things in functions that are never called, so only what can run counts.
func (l *linker) setScene(stages []*tree.Func) {
	used := l.uses(stages)
	reads := func(name string) bool {
		_, found := used[name]
		return found
	}
	l.numbered = reads("welkin_viewCornerRays")
	isEffect := slices.ContainsFunc(effectNames, reads)
	if isEffect {
		// This is the camera of Unity's default scene.
		l.SetDefault("wkCameraPosition", 0, 1, -10)
		l.SetDefault("wkCameraFov", 60)
		l.SetDefault("wkCameraAspect", 0)
	}
	if l.ForExpression {
		return // the stages do not run, and the expression may read anything
	}
	if isEffect && reads("wkCameraPosition") && !l.IsSet("wkCameraPosition") {
		l.Log.Warnf(stages[0].At, "there is no scene to place the camera, so it is at (0, 1, -10) and looks along z").
			Hint("move it with --set wkCameraPosition=X,Y,Z, and turn it with --set wkCameraDirection=X,Y,Z")
	}
	if !reads("wkCameraPosition") && !reads("wkCameraFov") {
		for name := range cameraParameters {
			l.Withdraw(name)
		}
	}
	const light = "_WorldSpaceLightPos0"
	if at := used[light]; at.Start != 0 && !l.IsSet(light) {
		l.Log.Warnf(at, "there is no render pipeline to give a light, so this is the sun of Unity's default scene")
	}
	if at := used["NORMAL"]; at.Start != 0 {
		l.Log.Warnf(at, "this shader is meant for a mesh; welkin draws one flat quad, whose normal is (0, 0, -1) everywhere")
	}
}
