package render

import "slices"

// FeedsBack reports whether a frame depends on all those before it, so that a late one is slow to reach.
func (r *Renderer) FeedsBack() bool {
	return slices.ContainsFunc(r.graph.targets, func(t *target) bool { return t.lead == always })
}
