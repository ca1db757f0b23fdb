package shadertoy

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Rewritten returns an export of the one shader that Parse would read, with other code in some of its
// tabs. All else that is said of it, such as its author, stays.
func Rewritten(data []byte, id string, code map[Role]string) ([]byte, error) {
	data = withPlainSpaces(data)
	picked, err := pick(data, id)
	if err != nil {
		return nil, err
	}
	var whole any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&whole); err != nil {
		return nil, err
	}
	shader, tabs := find(whole, picked)
	for i, raw := range tabs {
		tab, isObject := raw.(map[string]any)
		if text, changed := code[picked.Renderpass[i].role()]; changed && isObject {
			tab[keyLike(tab, "code")] = text
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(shader)
	return out.Bytes(), err
}

// find returns the object that a shader was decoded from, and its tabs.
func find(value any, wanted shaderJSON) (shader map[string]any, tabs []any) {
	inner, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		if tabs, _ := object[keyLike(object, "renderpass")].([]any); len(tabs) == len(wanted.Renderpass) {
			info, _ := json.Marshal(map[string]any{"info": object[keyLike(object, "info")]})
			if own, err := readDocuments(info); err == nil && own[0].ID == wanted.ID && own[0].Name == wanted.Name {
				return object, tabs
			}
		}
		inner = slices.Collect(maps.Values(object))
	}
	for _, value := range inner {
		if shader, tabs = find(value, wanted); shader != nil {
			break
		}
	}
	return shader, tabs
}

// keyLike returns an object's own spelling of a key, since decoding ignores case.
func keyLike(object map[string]any, key string) string {
	for own := range object {
		if strings.EqualFold(own, key) {
			return own
		}
	}
	return key
}
