package shadertoy

import (
	"bytes"
	"encoding/json"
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
	var shader map[string]any
	decoder := json.NewDecoder(strings.NewReader(picked.text))
	decoder.UseNumber()
	if err := decoder.Decode(&shader); err != nil {
		return nil, err
	}
	tabs, _ := shader[keyLike(shader, "renderpass")].([]any)
	for i, raw := range tabs[:min(len(tabs), len(picked.Renderpass))] { // they differ only if the key is there twice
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

// keyLike returns an object's own spelling of a key, since decoding ignores case.
func keyLike(object map[string]any, key string) string {
	for own := range object {
		if strings.EqualFold(own, key) {
			return own
		}
	}
	return key
}
