package regalloc

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// BundleWords is how many words a bundle loads for each lane. They end with the last that it reads, so one clamp
// keeps them all in the buffer.
const BundleWords = 4

// A Bundle is some reads of neighbouring words at one varying index, such as a float texel's channels. A gather for
// each would load every word alone. So the first loads a row of words for each lane, turns the rows into columns,
// and leaves those of the other reads in their slots.
type Bundle struct {
	Reads       []*ir.Value
	Least, Most uint32           // offsets
	Slots       [BundleWords]Loc // by column; Allocate fills them in
	Number      int              // among its buffer's bundles
}

// Column returns the place of a read's word in a row.
func (b *Bundle) Column(v *ir.Value) uint32 { return BundleWords - 1 - (b.Most - v.Aux) }

// Bundles has the bundle of each read that is in one.
type Bundles map[*ir.Value]*Bundle

// FindBundles returns those that have at least so many reads.
func FindBundles(p *ir.Program, isScattered func(read *ir.Value) bool, fewest int) Bundles {
	if !p.MayHave(ir.OpRead) {
		return nil
	}
	type place struct {
		index  *ir.Value
		buffer int32
	}
	var all []*Bundle
	open := map[place]*Bundle{} // since the last jump, label or call
	p.Walk(func(v *ir.Value) {
		if v.Control != nil && len(open) > 0 {
			open = map[place]*Bundle{}
		}
		if v.Op != ir.OpRead || !isScattered(v) {
			return
		}
		b := open[place{v.Args[0], v.Space}]
		if b == nil || max(b.Most, v.Aux)-min(b.Least, v.Aux) >= BundleWords ||
			slices.ContainsFunc(b.Reads, func(read *ir.Value) bool { return read.Aux == v.Aux }) {
			b = &Bundle{Least: v.Aux, Most: v.Aux}
			open[place{v.Args[0], v.Space}], all = b, append(all, b)
		}
		b.Reads, b.Least, b.Most = append(b.Reads, v), min(b.Least, v.Aux), max(b.Most, v.Aux)
	})
	bundles, counts := Bundles{}, map[int32]int{}
	for _, b := range all {
		if len(b.Reads) < fewest || b.Most < BundleWords-1 {
			continue
		}
		b.Number = counts[b.Reads[0].Space]
		counts[b.Reads[0].Space]++
		for _, v := range b.Reads {
			bundles[v] = b
		}
	}
	return bundles
}

// Of returns the bundle that has an instruction, or nil.
func (bundles Bundles) Of(v *ir.Value) *Bundle {
	if v.Op != ir.OpRead {
		return nil
	}
	return bundles[v]
}

// Temps returns how many spare vectors the bundle needs at one of its reads: with the destination, one for each row.
func (b *Bundle) Temps(v *ir.Value) int {
	if v != b.Reads[0] {
		return 0
	}
	return BundleWords - 1
}

// findSlots tells each bundle where its words are expected.
func (bundles Bundles) findSlots(code []Instr) {
	if len(bundles) == 0 {
		return
	}
	for i := range code {
		if in := &code[i]; in.Action == Compute && in.Dst.Kind() == Slot {
			b := bundles[in.Value]
			b.Slots[b.Column(in.Value)] = in.Dst
		}
	}
}
