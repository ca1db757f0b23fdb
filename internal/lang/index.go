package lang

import (
	"github.com/welkin-gfx/welkin/internal/lang/index"
)

// Index records the names in a unit. It reports no errors, and reads on past them: a statement that does not parse
// keeps the part before its fault.
func Index(unit Unit) *index.Index {
	c := newCompilation(unit)
	c.index, c.log.Tolerant, c.Link = index.New(), true, nil
	c.log.Run(c.run)
	sources := c.log.Sources
	c.index.Sources, c.index.Dialect = &sources, c.preprocessor.Dialect
	return c.index
}
