package shadertoy

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A document is a shader, or one of the wrappers that shaders come in.
type document struct {
	Shader  *shaderJSON
	Shaders []shaderJSON
	Error   string
	shaderJSON
}

type shaderJSON struct {
	ID, Name   string
	Renderpass []tabJSON
	text       string // the object that it was read from
}

type tabJSON struct {
	Name, Type, Code string
	Outputs          []string // their ids
	Inputs           []inputJSON
}

type inputJSON struct {
	Channel                        int
	ID, Ctype, Type, Src, Filepath string
	Filter, Wrap, Vflip            string
}

// readDocuments reads one document, or a list of them. It does not decode by reflection, which in a new process takes
// a seventh as long as all the compiling of a small shader. Its errors are those of encoding/json.
func readDocuments(data []byte) (documents []document, err error) {
	// gjson's check is the quicker, but puts no bound on its recursion.
	if short := len(data) < 1<<18; !(short && gjson.ValidBytes(data)) && !json.Valid(data) {
		return nil, json.Unmarshal(data, new(any))
	}
	if whole := (node{Result: gjson.ParseBytes(data), err: &err}); whole.IsArray() {
		documents = list(whole, readDocument)
	} else {
		documents = []document{readDocument(whole)}
	}
	return documents, err
}

func readDocument(n node) (d document) {
	d.text = n.Raw
	for member := range n.members {
		switch member.key {
		case "shader":
			d.Shader = new(readShader(member))
		case "shaders":
			d.Shaders = list(member, readShader)
		case "error":
			d.Error = member.string()
		default:
			d.read(member)
		}
	}
	return d
}

func readShader(n node) (s shaderJSON) {
	s.text = n.Raw
	for member := range n.members {
		s.read(member)
	}
	return s
}

func (s *shaderJSON) read(member node) {
	switch member.key {
	case "info":
		member.texts(map[string]*string{"id": &s.ID, "name": &s.Name})
	case "renderpass":
		s.Renderpass = list(member, readTab)
	}
}

func readTab(n node) (t tabJSON) {
	for member := range n.members {
		switch member.key {
		case "name":
			t.Name = member.string()
		case "type":
			t.Type = member.string()
		case "code":
			t.Code = member.string()
		case "inputs":
			t.Inputs = list(member, readInput)
		case "outputs":
			t.Outputs = list(member, func(output node) (id string) {
				output.texts(map[string]*string{"id": &id})
				return id
			})
		}
	}
	return t
}

func readInput(n node) (in inputJSON) {
	n.texts(map[string]*string{"id": &in.ID, "ctype": &in.Ctype, "type": &in.Type, "src": &in.Src, "filepath": &in.Filepath})
	for member := range n.members {
		switch member.key {
		case "channel":
			var err error
			in.Channel, err = strconv.Atoi(member.Raw)
			member.expect(err == nil)
		case "sampler":
			member.texts(map[string]*string{"filter": &in.Filter, "wrap": &in.Wrap, "vflip": &in.Vflip})
		}
	}
	return in
}

// A node is a value in valid JSON.
type node struct {
	gjson.Result
	key string // in lower case
	err *error // for the first value of a wrong type
}

// expect reports whether the value has the right type. A null counts as left out.
func (n node) expect(right bool) bool {
	if !right && n.Type != gjson.Null && *n.err == nil {
		kind := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "bool", 'f': "bool"}[n.Raw[0]]
		*n.err = &json.UnmarshalTypeError{Field: n.key, Value: cmp.Or(kind, "number"), Offset: int64(n.Index) + 1}
	}
	return right
}

func (n node) members(yield func(node) bool) {
	if n.expect(n.IsObject()) {
		n.ForEach(func(key, value gjson.Result) bool {
			return value.Type == gjson.Null || yield(node{value, strings.ToLower(key.Str), n.err})
		})
	}
}

func list[T any](n node, read func(node) T) (items []T) {
	if n.expect(n.IsArray()) {
		n.ForEach(func(_, item gjson.Result) bool {
			items = append(items, read(node{item, n.key, n.err}))
			return *n.err == nil
		})
	}
	return items
}

func (n node) string() string {
	n.expect(n.Type == gjson.String)
	return strings.ToValidUTF8(n.Str, "\ufffd")
}

// texts reads the members that are strings in some shapes, and numbers or truth values in others.
func (n node) texts(into map[string]*string) {
	for member := range n.members {
		if text := into[member.key]; text != nil {
			*text = member.String()
		}
	}
}
