package isf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// A header is the JSON in a file's first comment. Its keys are read in any case.
type header struct {
	Inputs []input
	Passes []pass
	// Imported is an object by name or, in version 1, also a list.
	Imported named[imported]
	// Persistent is version 1's list of the targets that last, or an object that also describes them.
	Persistent named[pass] `json:"PERSISTENT_BUFFERS"`

	*host.Locator `json:"-"`
	text          []byte // the file, up to the end of the JSON
}

type input struct {
	Name, Type, Label         string
	Default, Min, Max, Values numbers
	Labels                    []any
}

type pass struct {
	Target            string
	Persistent, Float numbers
	Width, Height     equation
}

type imported struct {
	Type string
	Path any // a file, or a cubemap's six
}

// An equation is a string, or else a number.
type equation string

func (e *equation) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(e)) != nil {
		*e = equation(data)
	}
	return nil
}

// numbers is a list of them, or one. Files in use also write truth values and strings for numbers.
type numbers []float64

func (n *numbers) UnmarshalJSON(data []byte) error {
	*n = param.Numbers(strings.NewReplacer("[", "", "]", "", `"`, "").Replace(string(data)))
	return nil
}

func (n numbers) isTrue() bool { return n != nil && n[0] > 0 }

// named is an object, or else a list of names or of objects that have a NAME.
type named[T any] map[string]T

func (n *named[T]) UnmarshalJSON(data []byte) error {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) != nil {
		return json.Unmarshal(data, (*map[string]T)(n))
	}
	*n = named[T]{}
	for _, item := range list {
		var key struct{ Name string }
		var value T
		if json.Unmarshal(item, &key.Name) != nil {
			if err := cmp.Or(json.Unmarshal(item, &key), json.Unmarshal(item, &value)); err != nil {
				return err
			}
		}
		(*n)[key.Name] = value
	}
	return nil
}

var (
	opening = syntax.Pattern(`^(?:\s|//.*)*/\*(?:\s|\*)*\{`)
	// Other hosts keep JSON in a first comment too, so a key or a name of ISF's own has to confirm it.
	ownWord = syntax.Pattern(`"(?:ISFVSN|INPUTS|CATEGORIES|CREDIT|PERSISTENT_BUFFERS)"|\b(?:RENDERSIZE|TIME|PASSINDEX|(?:isf|vv)_FragNormCoord)\b`)
	// lastComma matches a string, or a comma that ends a list. The first hosts allowed those.
	lastComma = syntax.Pattern(`"(?:[^"\\]|\\.)*"|,\s*[\]}]`)
	nameKey   = syntax.Pattern(`"(?i:NAME)"\s*:\s*"(\w+)"`)
)

func recognise(s host.Source) bool {
	return bytes.Contains(s.Text, []byte("/*")) && opening().Match(s.Text) && ownWord().Match(s.Text) &&
		(host.Places(s.Text, "main", 1) != nil || host.Places(s.Text, "mainImage", 1) == nil)
}

func readHeader(file lang.File) (*header, error) {
	start := opening().FindIndex(file.Text)[1] - 1
	body, _, _ := bytes.Cut(file.Text[start:], []byte("*/"))
	h := &header{Locator: host.NewLocator(file), text: file.Text[:start+len(body)]}
	// Each byte keeps its place, for messages.
	plain := bytes.Clone(body)
	for i, r := range string(body) {
		if syntax.IsSpace(r) {
			copy(plain[i:], strings.Repeat(" ", utf8.RuneLen(r)))
		}
	}
	for _, m := range lastComma().FindAllIndex(plain, -1) {
		if plain[m[0]] == ',' {
			plain[m[0]] = ' '
		}
	}
	err := json.NewDecoder(bytes.NewReader(plain)).Decode(h)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, h.ErrorAt(start, start+1, "in the ISF header, %s cannot be a JSON %s", strings.ToUpper(wrong.Field), wrong.Value)
	} else if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := start + int(broken.Offset)
		if r, size := utf8.DecodeRune(file.Text[at-1:]); strings.ContainsRune(syntax.CurlyQuotes, r) {
			return nil, h.ErrorAt(at-1, at-1+size, `the ISF header has curly quotes; type straight ones (")`)
		}
		return nil, h.ErrorAt(at-1, at, "the ISF header is not JSON: %v", err)
	} else if err != nil {
		return nil, h.ErrorAt(start, start+1, "the JSON of the ISF header is not closed before its comment ends")
	}
	return h, nil
}

// errorAbout returns an error at the first place where the header has some text.
func (h *header) errorAbout(text, format string, args ...any) error {
	at := max(bytes.Index(h.text, []byte(`"`+text+`"`)), 0)
	return h.ErrorAt(at, min(at+len(text)+2, len(h.text)), format, args...)
}

// places returns the offset of each input's name.
func (h *header) places() map[string]int {
	places := map[string]int{}
	for _, m := range slices.Backward(nameKey().FindAllSubmatchIndex(h.text, -1)) {
		places[string(h.text[m[2]:m[3]])] = m[2]
	}
	return places
}
