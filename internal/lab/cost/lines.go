package cost

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// ByLine gives each line of the pass its share. It adds the work of each function to the lines that call it, by how often they run.
// Otherwise a line that calls the library, where most work is, would look cheap.
func (r *Report) ByLine(pass *lab.Pass) []lab.Note {
	type place = diag.Location
	placeOf := func(span diag.Span) place {
		at := pass.Locate(span)
		return place{File: at.File, Line: at.Line}
	}
	own, runs := map[place]float64{}, map[place]float64{}
	for _, line := range r.Lines {
		at := place{File: line.File, Line: line.Line}
		own[at], runs[at] = line.Share, line.Runs
	}
	type site struct {
		at     place
		caller *tree.Func
		runs   float64
	}
	// A function comes after all that it calls.
	var order []*tree.Func
	sites, seen := map[*tree.Func][]site{}, map[*tree.Func]bool{}
	total, owner := map[*tree.Func]float64{}, map[place]*tree.Func{}
	var visit func(*tree.Func)
	visit = func(f *tree.Func) {
		seen[f] = true
		often := 0.0 // a line with no arithmetic of its own has no count, and runs about as often as the last
		tree.Walk(f.Body, func(node tree.Node) bool {
			at := placeOf(node.Span())
			if often = cmp.Or(runs[at], often); owner[at] == nil {
				owner[at], total[f] = f, total[f]+own[at]
			}
			if call, calls := node.(*tree.Call); calls {
				if sites[call.Func] = append(sites[call.Func], site{at, f, cmp.Or(often, 1)}); !seen[call.Func] {
					visit(call.Func)
				}
			}
			return true
		})
		order = append(order, f)
	}
	visit(pass.Program.Main)
	shares := maps.Clone(own)
	for _, f := range order {
		all := 0.0
		for _, s := range sites[f] {
			all += s.runs
		}
		for _, s := range sites[f] {
			part := total[f] * s.runs / all
			// A macro may put a function and its caller on one line.
			if total[s.caller] += part; s.at != placeOf(f.At) {
				shares[s.at] += part
			}
		}
	}
	notes := []lab.Note{}
	for at, share := range shares {
		if share = min(share, 1); share > 0 && at.Line > 0 && (own[at] > 0 || pass.Shows(owner[at])) {
			notes = append(notes, lab.Note{File: at.File, Line: at.Line, Text: lab.Percent(share), Detail: lab.Percent(own[at]) + " without what it calls", Weight: share})
		}
	}
	slices.SortFunc(notes, func(a, b lab.Note) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), a.Line-b.Line, strings.Compare(a.File, b.File))
	})
	return notes
}
