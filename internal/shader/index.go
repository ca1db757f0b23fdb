package shader

import (
	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
)

// Index records the names in one of a host's passes, whether or not it compiles. All the passes share one budget.
func Index(pass *host.Pass, b *budget.Budget) *index.Index {
	text := pass.Unit
	text.Budget, text.Evaluate = b, lower.Constants(b)
	return lang.Index(text)
}
