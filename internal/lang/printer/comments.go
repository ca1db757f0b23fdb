package printer

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// The tree has no comments, so they are found again in the source, a line at a time. Each is printed
// after a // of our own, so that a mistake here cannot change the code.

// A remark is the comments that go with one line of source.
type remark struct {
	above  []string
	beside string
	gap    bool // a blank line comes first
	used   bool
}

// A commentary is the remarks of one file.
type commentary struct {
	heading []string // the comments before any code
	remarks []remark // by line, from 0
}

// commentLine returns a comment's words in a form that is safe after //.
func commentLine(words string) string {
	words = strings.Map(func(r rune) rune {
		if r != '\t' && (unicode.IsControl(r) || r == '\u2028' || r == '\u2029') {
			return ' '
		}
		return r
	}, words)
	// A backslash that ended the line would draw the next one into the comment.
	return "//" + strings.TrimRightFunc(words, func(r rune) bool { return r == '\\' || unicode.IsSpace(r) })
}

func readCommentary(text []byte) *commentary {
	c := new(commentary)
	var next remark
	inBlock, sawCode := false, false
	whole := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(bytes.TrimPrefix(text, []byte("\ufeff"))))
	for rest := range strings.SplitSeq(whole, "\n") {
		code, words, commented := "", "", inBlock
		for rest != "" {
			var part string
			if inBlock {
				var closed bool
				part, rest, closed = strings.Cut(rest, "*/")
				words, inBlock = words+" "+strings.TrimPrefix(strings.TrimLeft(part, " \t*"), " "), !closed
				continue
			}
			part, rest, _ = strings.Cut(rest, "/")
			if code == "" {
				code = strings.TrimSpace(part)
			}
			if after, found := strings.CutPrefix(rest, "/"); found {
				words, rest, commented = words+after, "", true
			} else if rest, inBlock = strings.CutPrefix(rest, "*"); inBlock {
				commented = true
			}
		}
		own := remark{}
		switch {
		case code == "" && commented && !sawCode:
			c.heading = append(c.heading, commentLine(words))
		case code == "" && commented:
			next.above = append(next.above, commentLine(words))
		case code == "":
			if own.above, next = next.above, (remark{gap: true}); !sawCode && len(c.heading) > 0 && c.heading[len(c.heading)-1] != "//" {
				c.heading = append(c.heading, "//")
			}
		default:
			if own, next = next, (remark{}); commented {
				own.beside = commentLine(words)
			}
			sawCode = sawCode || !strings.HasPrefix(code, "#version")
		}
		c.remarks = append(c.remarks, own)
	}
	c.remarks = append(c.remarks, next)
	for len(c.heading) > 0 && c.heading[len(c.heading)-1] == "//" {
		c.heading = c.heading[:len(c.heading)-1]
	}
	return c
}

// commentary reads a file when first asked. A ShaderLab file is read many times, in lengths that differ.
func (p *printer) commentary(file *diag.File) *commentary {
	if p.commentaries[file.Name] == nil {
		text := file.Text
		for _, other := range p.Sources.Files() {
			if other.Name == file.Name && len(other.Text) > len(text) {
				text = other.Text
			}
		}
		p.commentaries[file.Name] = readCommentary(text)
	}
	return p.commentaries[file.Name]
}

// remarkAt returns the comments of the line that a place is on, unless something else has taken them.
func (p *printer) remarkAt(at diag.Span) remark {
	if p.Exact || p.Sources.IsSynthetic(at) {
		return remark{}
	}
	file, offset := p.Sources.FileOf(at.Start)
	r := &p.commentary(file).remarks[file.Line(offset)-1]
	if r.used {
		return remark{}
	}
	r.used = true
	return *r
}

// remarked writes some code, with its comments.
func (p *page) remarked(r remark, write func()) {
	if r.gap && len(p.lines) > 0 && !p.lines[len(p.lines)-1].opens {
		p.lines = append(p.lines, line{})
	}
	for _, text := range r.above {
		p.lines = append(p.lines, line{comment: text})
	}
	first := len(p.lines)
	if write(); r.beside != "" && first < len(p.lines) && p.lines[first].comment == "" {
		p.lines[first].comment = r.beside
	}
}

var credit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)copyright|licen[cs]e|©|\bauthor|(created|written) by|contributors|creative commons|\bCC[ -]?(BY|0)`)
})

// heading returns the comments that open the shader's files, and any others on authors or terms that are not
// printed elsewhere. An included file counts only if some of its code is printed.
func (p *printer) heading() string {
	var blocks []string
	add := func(lines []string, wanted bool) {
		if text := strings.Join(lines, "\n") + "\n"; len(lines) > 0 && (wanted || credit().MatchString(text)) && !slices.Contains(blocks, text) {
			blocks = append(blocks, text)
		}
	}
	done := map[string]bool{}
	for _, file := range p.Sources.Files() {
		own := file.IncludedAt == diag.Span{} && !file.Synthetic && !strings.HasPrefix(file.Name, "<unity>")
		if p.Exact || done[file.Name] || !own && p.commentaries[file.Name] == nil {
			continue
		}
		done[file.Name] = true
		c := p.commentary(file)
		add(c.heading, own)
		for _, r := range c.remarks {
			if !r.used {
				add(r.above, false)
			}
		}
	}
	return strings.Join(blocks, "\n")
}
