package unity

import (
	"slices"
)

// passes returns the blocks under b that have a program and draw colour, from the first SubShader with any.
func (b *block) passes() []*block {
	var found []*block
	unseen := []string{"shadowcaster", "shadowcollector", "meta", "depthonly", "depthnormals", "motionvectors"}
	if b.program != nil && !slices.Contains(unseen, b.tags["lightmode"]) {
		found = append(found, b)
	}
	for _, child := range b.children {
		if len(found) == 0 || child.word.is("Pass") {
			found = append(found, child.passes()...)
		}
	}
	return found
}

// choosePass returns the pass to draw, and the next one, if there is another.
func (r *reader) choosePass(root *block) (pass, next *block) {
	passes := root.passes()
	if len(passes) == 0 {
		r.log.Errorf(root.word.At, "this shader has no pass with a CGPROGRAM, an HLSLPROGRAM or a GLSLPROGRAM that draws colour").
			Hint("welkin does not draw fixed-function passes, nor those that UsePass or Fallback borrow").Stop()
	}
	pass = passes[0]
	if len(passes) > 1 {
		next = passes[1]
	}
	return pass, next
}

// code returns the includes that reach a pass, the outermost first, and then its program.
func (b *block) code() []code {
	all := []code{*b.program}
	for outer := b; outer != nil; outer = outer.parent {
		sameLanguage := slices.DeleteFunc(slices.Clone(outer.includes), func(c code) bool {
			return codeEnds[c.keyword] != codeEnds[b.program.keyword]
		})
		all = append(sameLanguage, all...)
	}
	return all
}

// pipeline reads the pragmas that name a pass's stages.
func (r *reader) pipeline(pass *block, pragmas []pragma) pipeline {
	top := pass.program.at
	top.Start, top.End = max(top.Start, r.file.Base), max(top.End, r.file.Base)
	p := pipeline{file: r.file, vertex: stage{name: "vert", at: top}, fragment: stage{name: "frag", at: top}}
	for _, words := range pragmas {
		switch kind := words[0]; kind.text {
		case "surface":
			r.log.Errorf(kind.At, "this is a surface shader, which needs Unity's render pipeline to light it").
				Hint("welkin draws shaders that have #pragma vertex and #pragma fragment")
		case "geometry", "hull", "domain":
			r.log.Errorf(kind.At, "a %s stage needs a mesh, and welkin draws one flat quad", kind.text)
		case "kernel":
			r.log.Errorf(kind.At, "this is a compute shader, and welkin draws only vertex and fragment shaders")
		case "vertex", "fragment":
			if len(words) < 2 {
				r.log.Fatalf(kind.At, "#pragma %s needs the name of a function", kind.text)
			}
			if named := (stage{words[1].text, words[1].At, true}); kind.text == "vertex" {
				p.vertex = named
			} else {
				p.fragment = named
			}
		}
	}
	p.blend = r.blendArguments(pass)
	return p
}
