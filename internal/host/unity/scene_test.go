package unity_test

import (
	"math"
	"slices"
	"testing"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// The picture is 2x1, and the pixel is the left one, a quarter of the way across.
func TestCamera(t *testing.T) {
	const depth = "SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, uv)"
	// Looking along x, the camera's right is -z. The view is then 4 wide and 2 high at a distance of 1.
	turned := []string{"wkCameraPosition=1,2,3", "wkCameraDirection=5,0,0", "wkCameraFov=90"}
	tan30 := math.Tan(math.Pi / 6)
	for _, test := range []struct {
		colour   string
		settings []string
		want     [4]float64
	}{
		{"_WorldSpaceCameraPos, UNITY_MATRIX_P._m00", nil, [4]float64{0, 0, -1, 2}},
		{"_WorldSpaceCameraPos, Linear01Depth(" + depth + ")", nil, [4]float64{0, 1, -10, 1}},
		{"_FrustumCornersRay[1]", nil, [4]float64{2 * tan30, -tan30, 1, 0}},
		{"_FrustumCornersRay[3]", turned, [4]float64{1, 1, 2, 0}},
		{"_FrustumCornersRay[2]", []string{"wkCameraDirection=0,-1,0", "wkCameraFov=90"}, [4]float64{2, -1, 1, 0}},
		{"mul(_CameraInvViewMatrix, _FrustumCornersES[(int)row.x]).xyz, row.y", turned, [4]float64{1, 1, 2, 1.5}},
		{"mul(unity_ObjectToWorld, float4(uv - 0.5, 0, 1)).xyz, " + depth, turned, [4]float64{2, 2, 4, 1}},
		{"mul(unity_WorldToObject, float4(2, 3, 4, 1)).xyz, " + depth, turned, [4]float64{-0.25, 0.5, 0, 1}},
		{"mul(UNITY_MATRIX_VP, float4(5, 3, 1, 1)).xyw, " + depth, turned, [4]float64{1, 1, 4, 1}},
		{"ComputeWorldSpacePosition(uv, -1, UNITY_MATRIX_I_VP), 0", turned, [4]float64{1.3, 2, 3.3, 0}},
		{"mul(unity_CameraToWorld, float4(1, 0, 2, 1)).xyz, round(LinearEyeDepth(" + depth + "))", turned, [4]float64{3, 2, 2, 1000}},
		{"DecodeViewNormalStereo(tex2D(_CameraDepthNormalsTexture, uv)), 0", nil, [4]float64{0, 0, 1, 0}},
	} {
		t.Run(test.colour, func(t *testing.T) {
			source := lab("", "", `#include "UnityCG.cginc"
				sampler2D _CameraDepthTexture, _CameraDepthNormalsTexture; float4x4 _FrustumCornersRay;
				float4 vert(float4 p : POSITION, inout float2 uv : TEXCOORD0, out float2 row : TEXCOORD1) : SV_POSITION { row = float2(0, p.z); return p; }
				float4 frag(float2 uv : TEXCOORD0, float2 row : TEXCOORD1) : COLOR { return float4(`+test.colour+"); }")
			near(t, [4]float32(shadertest.Draw(t, source, shadertest.Size(2, 1), render.Options{Floats: true}, test.settings...).Floats), test.want)
		})
	}
}

func TestTheQuadHasSideOneExactly(t *testing.T) {
	got := shadertest.Pixels(t, "float4 frag() : COLOR { return mul(unity_ObjectToWorld, float4(1, 1, 1, 1)); }", shadertest.Size(2, 1))[0]
	if got != [4]float32{1, 1, 1, 1} {
		t.Error(got)
	}
}

func TestOnlyAShaderThatReadsTheCameraHasItsParameters(t *testing.T) {
	for colour, want := range map[string][]float64{"UnityObjectToClipPos(1)": nil, "_WorldSpaceCameraPos.z": {0, 0, -1}, "rays[0]": {0, 1, -10}} {
		r, err := shadertest.Compile("static float4x4 rays = _FrustumCornersRay; float4 frag() : COLOR { return "+colour+"; }", render.Options{})
		if err != nil {
			t.Fatal(err)
		}
		all, got := r.Program().Parameters(), []float64(nil)
		if i := slices.IndexFunc(all, func(p shader.Parameter) bool { return p.Name == "wkCameraPosition" }); i >= 0 {
			got = all[i].Default
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the position is %v, not %v", colour, got, want)
		}
	}
}
