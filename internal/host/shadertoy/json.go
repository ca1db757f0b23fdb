package shadertoy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// A Role is a tab's place in a shader. Those that draw run in this order.
type Role int

const (
	NoRole Role = iota
	Common
	BufferA
	BufferB
	BufferC
	BufferD
	CubeA
	Image
	Sound
)

// names are a role's name, its short name, and its ids in the API and on the site.
type names struct{ name, short, apiID, siteID string }

var roles = [...]names{
	Common:  {name: "Common"},
	BufferA: {"Buffer A", "A", "257", "4dXGR8"},
	BufferB: {"Buffer B", "B", "258", "XsXGR8"},
	BufferC: {"Buffer C", "C", "259", "4sXGR8"},
	BufferD: {"Buffer D", "D", "260", "XdfGR8"},
	CubeA:   {"Cube A", "CubeA", "41", "4dX3Rr"},
	Image:   {"Image", "Image", "37", "4dfGRr"},
	Sound:   {"Sound", "Sound", "38", "XsfGRr"},
}

func (r Role) String() string { return roles[r].name }

// Short is the role's name without spaces.
func (r Role) Short() string { return roles[r].short }

// ID is the role's id in the API.
func (r Role) ID() json.Number { return json.Number(roles[r].apiID) }

// IsBuffer reports whether the role is one of Buffers A to D.
func (r Role) IsBuffer() bool { return r >= BufferA && r <= BufferD }

// RoleNamed knows a tab however people spell it: "Buffer A", "Buf A", "buffer_a", "A".
func RoleNamed(name string) Role {
	return Role(max(slices.IndexFunc(roles[:], func(r names) bool { return host.SameName(name, r.name) }), 0))
}

func roleWithID(id string) Role {
	return Role(max(slices.IndexFunc(roles[:], func(r names) bool { return id != "" && (id == r.apiID || id == r.siteID) }), 0))
}

// A Tab is one text of a shader.
type Tab struct {
	Role   Role
	Code   string
	Inputs []Input
}

// An Input is what is bound to one of a tab's channels.
type Input struct {
	Channel      int
	Kind         string // texture, cubemap, volume, keyboard, video, music and so on
	Buffer       Role   // if it is a tab's output
	File         string // a base name
	Filter, Wrap string
	Flip         bool
}

// Parse returns a shader's tabs in the order of their roles. Of several shaders, id picks one.
func Parse(data []byte, id string) ([]Tab, error) {
	shader, err := pick(data, id)
	if err != nil && !json.Valid(data) {
		shader, err = pick(withPlainSpaces(data), id) // a web page may have indented it with spaces that JSON does not allow
	}
	if err != nil {
		return nil, err
	}
	var tabs []Tab
	for _, raw := range shader.Renderpass {
		tab, err := raw.tab()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(tabs, func(other Tab) bool { return other.Role == tab.Role }) {
			return nil, fmt.Errorf("it has two %v tabs", tab.Role)
		}
		tabs = append(tabs, tab)
	}
	slices.SortFunc(tabs, func(a, b Tab) int { return cmp.Compare(a.Role, b.Role) })
	return tabs, nil
}

func withPlainSpaces(data []byte) []byte { return []byte(syntax.PlainSpaces(string(data))) }

// blamesCurlyQuote reports whether a syntax error is at a curly quote, or would go if all were straight.
func blamesCurlyQuote(data []byte, offset int64) bool {
	at, _ := utf8.DecodeRune(data[max(offset-1, 0):])
	return strings.ContainsRune(syntax.CurlyQuotes, at) || json.Valid([]byte(strings.NewReplacer("“", `"`, "”", `"`).Replace(string(data))))
}

func decode(data []byte) (shaders []shaderJSON, err error) {
	documents, err := readDocuments(data)
	if err != nil {
		return nil, explain(err, data)
	}
	for _, d := range documents {
		switch {
		case d.Error != "":
			return nil, fmt.Errorf("it holds no shader, but an error from Shadertoy's API: %.200q", d.Error)
		case d.Shader != nil:
			shaders = append(shaders, *d.Shader)
		default:
			shaders = append(append(shaders, d.Shaders...), d.shaderJSON)
		}
	}
	if shaders = slices.DeleteFunc(shaders, func(s shaderJSON) bool { return len(s.Renderpass) == 0 }); len(shaders) == 0 {
		return nil, errors.New(`it is JSON, but holds no Shadertoy shader: there is no "renderpass" with tabs in it`)
	}
	return shaders, nil
}

func explain(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n")) }
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("it is not a Shadertoy shader: on line %d, %s cannot be a JSON %s", line(wrong.Offset), cmp.Or(wrong.Field, "a shader"), wrong.Value)
	}
	broken, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case !ok:
		return err
	case blamesCurlyQuote(data, broken.Offset):
		return fmt.Errorf(`its JSON has curly quotes, by line %d; type straight ones ("), or save it again with a plain text editor`, line(broken.Offset))
	case errors.Is(json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) || len(data) == 0:
		return fmt.Errorf("its JSON is cut short after %d bytes; save it again", len(data))
	}
	return fmt.Errorf("its JSON is damaged on line %d, at byte %d: %w", line(broken.Offset), broken.Offset, err)
}

func pick(data []byte, id string) (shaderJSON, error) {
	shaders, err := decode(data)
	if err != nil {
		return shaderJSON{}, err
	} else if id == "" && len(shaders) == 1 {
		return shaders[0], nil
	}
	var list strings.Builder
	for _, shader := range shaders {
		if id != "" && shader.ID == id {
			return shader, nil
		}
		fmt.Fprintf(&list, "\n  %s  %.80q", strings.Trim(fmt.Sprintf("%.20q", shader.ID), `"`), shader.Name)
	}
	if id != "" {
		return shaderJSON{}, fmt.Errorf("it has no shader with the ID %q, only:%s", id, &list)
	}
	return shaderJSON{}, &SeveralError{len(shaders), list.String()}
}

// A SeveralError says that an export holds more than one shader, and that none was picked.
type SeveralError struct {
	Count int
	list  string
}

func (e *SeveralError) Error() string {
	return fmt.Sprintf("it holds %d shaders; pick one with --shader ID:%s", e.Count, e.list)
}

func (t tabJSON) role() Role {
	if role, known := map[string]Role{"common": Common, "cubemap": CubeA, "image": Image, "sound": Sound}[t.Type]; known {
		return role
	}
	if len(t.Outputs) > 0 && roleWithID(t.Outputs[0]) != NoRole {
		return roleWithID(t.Outputs[0])
	}
	return RoleNamed(t.Name)
}

func (t tabJSON) tab() (Tab, error) {
	tab := Tab{Role: t.role(), Code: t.Code}
	if tab.Role == NoRole {
		return tab, fmt.Errorf("cannot tell what its tab %.40q of type %.40q is for", t.Name, t.Type)
	}
	for _, raw := range t.Inputs {
		input := Input{
			Channel: raw.Channel, Kind: cmp.Or(raw.Ctype, raw.Type),
			File:   path.Base(strings.ReplaceAll(cmp.Or(raw.Src, raw.Filepath), `\`, "/")),
			Filter: raw.Filter, Wrap: raw.Wrap, Flip: raw.Vflip == "true",
		}
		previews := map[string]Role{"buffer00.png": BufferA, "buffer01.png": BufferB, "buffer02.png": BufferC, "buffer03.png": BufferD, "cubemap00.png": CubeA}
		switch role := cmp.Or(roleWithID(raw.ID), previews[input.File]); {
		case input.Channel < 0 || input.Channel > 3:
			return tab, fmt.Errorf("its %v tab has an input on channel %d, and there are only 0 to 3", tab.Role, input.Channel)
		case input.Kind == "buffer" && role.IsBuffer(), input.Kind == "cubemap" && role == CubeA:
			input.Buffer = role
		case input.Kind == "buffer":
			return tab, fmt.Errorf("channel %d of its %v tab reads a buffer with the unknown id %.40q", input.Channel, tab.Role, raw.ID)
		}
		tab.Inputs = append(tab.Inputs, input)
	}
	return tab, nil
}
