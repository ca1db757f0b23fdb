package ir

// Rewrite offers each lanewise instruction to a rule, in order, once its operands have been replaced. The rule
// builds something with the same bits to take its place, or returns nil to keep it.
func (p *Program) Rewrite(rule func(*Builder, *Value) *Value) {
	// In a region of its own, the builder can hoist nothing away from its place.
	scratch := &Region{open: true, Code: make([]*Value, 0, 16)}
	r := rewriter{Builder: &Builder{Program: p, optimise: true, top: scratch, region: scratch}, rule: rule}
	for _, f := range p.Funcs {
		r.rewrite(f.Root.Body)
	}
}

type rewriter struct {
	*Builder
	rule         func(*Builder, *Value) *Value
	replacements []*Value // by ID, and nil until there is one
}

func (r *rewriter) replacement(v *Value) *Value {
	if r.replacements[v.ID] != nil {
		return r.replacements[v.ID]
	}
	return v
}

func (r *rewriter) rewrite(region *Region) {
	old, copied := region.Code, false
	for i, v := range old {
		if r.replacements != nil {
			v.Replace(r.replacement)
		}
		var other *Value
		if v.Op.IsLanewise() {
			other = r.rule(r.Builder, v)
		} else if v.Op.IsConstruct() {
			if r.rewrite(v.Body); v.Else != nil {
				r.rewrite(v.Else)
			}
		}
		if other == nil {
			if copied {
				r.Program.add(region, v)
			}
			continue
		}
		if r.replacements == nil {
			r.replacements = make([]*Value, r.Program.NumValues)
		}
		if !copied {
			region.Code, copied = append(make([]*Value, 0, region.Size()+len(old)/4), old[:i]...), true
		}
		r.replacements[v.ID], other.Facts = other, other.Facts|v.Facts
		for _, part := range r.top.Code {
			r.Program.add(region, part)
		}
		r.top.Code = r.top.Code[:0]
	}
}
