// Package diag holds source text, places in it, and the messages that point at those places.
package diag

// A Pos is a place in the sources of one compilation. The zero Pos is nowhere.
type Pos int32

// A Span is the text from Start up to End.
type Span struct{ Start, End Pos }
