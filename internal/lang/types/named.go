package types

import "strings"

// Samplers lists the sampler types.
var Samplers = [...]*Type{
	{Kind: KindSampler, Size: 1, Name: "sampler2D", Elem: Float, Shape: Shape2D},
	{Kind: KindSampler, Size: 1, Name: "sampler3D", Elem: Float, Shape: Shape3D},
	{Kind: KindSampler, Size: 1, Name: "samplerCube", Elem: Float, Shape: ShapeCube},
	{Kind: KindSampler, Size: 1, Name: "sampler2DArray", Elem: Float, Shape: Shape2DArray},
	{Kind: KindSampler, Size: 1, Name: "isampler2D", Elem: Int, Shape: Shape2D},
	{Kind: KindSampler, Size: 1, Name: "isampler3D", Elem: Int, Shape: Shape3D},
	{Kind: KindSampler, Size: 1, Name: "isamplerCube", Elem: Int, Shape: ShapeCube},
	{Kind: KindSampler, Size: 1, Name: "isampler2DArray", Elem: Int, Shape: Shape2DArray},
	{Kind: KindSampler, Size: 1, Name: "usampler2D", Elem: Uint, Shape: Shape2D},
	{Kind: KindSampler, Size: 1, Name: "usampler3D", Elem: Uint, Shape: Shape3D},
	{Kind: KindSampler, Size: 1, Name: "usamplerCube", Elem: Uint, Shape: ShapeCube},
	{Kind: KindSampler, Size: 1, Name: "usampler2DArray", Elem: Uint, Shape: Shape2DArray},
	{Kind: KindSampler, Size: 1, Name: "sampler2DShadow", Elem: Float, Shape: Shape2D, Shadow: true},
	{Kind: KindSampler, Size: 1, Name: "samplerCubeShadow", Elem: Float, Shape: ShapeCube, Shadow: true},
	{Kind: KindSampler, Size: 1, Name: "sampler2DArrayShadow", Elem: Float, Shape: Shape2DArray, Shadow: true},
}

// Predeclared lists the types that GLSL has a word for.
var Predeclared = func() []*Type {
	all := []*Type{Void}
	for kind := KindFloat; kind >= KindBool; kind-- {
		for n := 1; n <= 4; n++ {
			all = append(all, Vector(kind, n))
		}
	}
	for cols := 2; cols <= 4; cols++ {
		all = append(all, Matrix(cols, 2), Matrix(cols, 3), Matrix(cols, 4))
	}
	return append(all, Samplers[:]...)
}()

// Named returns the type that GLSL spells so, or nil.
func Named(name string) *Type {
	if len(name) == len("matNxN") && strings.HasPrefix(name, "mat") && name[4] == 'x' && name[3] == name[5] {
		name = name[:len("matN")]
	}
	for _, t := range Predeclared {
		if t.Name == name {
			return t
		}
	}
	return nil
}
