package isf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// soundWidth is how many values of sound an input gets if it does not say, and maxSoundWidth the most that it may ask for.
const soundWidth, maxSoundWidth = 512, 1 << 14

func (r *reader) addInputs() error {
	places := r.places()
	for _, in := range r.Inputs {
		var err error
		switch in.Type = strings.ToLower(in.Type); in.Type {
		case "image", "cube", "audio", "audiofft":
			err = r.addSampler(in)
		case "float", "long", "bool", "event", "point2d", "color":
			err = r.addParameter(in, places[in.Name])
		default:
			err = r.errorAbout(in.Name, "the TYPE of %.40q must be float, long, bool, event, point2D, color, image, cube, audio or audioFFT", in.Name)
		}
		if err != nil {
			return err
		}
	}
	isTransition := r.declared["startImage"] && r.declared["endImage"]
	if r.Filter = isTransition || r.declared["inputImage"]; isTransition {
		r.Progress = "progress"
		r.alias("from", "startImage")
		r.alias("to", "endImage")
	}
	return nil
}

// alias lets a channel call a sampler by another name, unless an input has that name.
func (r *reader) alias(name, sampler string) {
	if !r.declared[name] {
		r.Aliases[name] = []string{sampler}
	}
}

func (r *reader) addSampler(in input) error {
	r.alias(fmt.Sprint(len(r.Aliases)), in.Name)
	switch {
	case in.Type == "cube":
		return r.declare("samplerCube", in.Name, "")
	case in.Type != "image":
		width := soundWidth
		if in.Max.isTrue() {
			width = int(min(max(in.Max[0], 1), maxSoundWidth))
		}
		r.whole.Inputs[in.Name] = r.Listen(in.Name, texture.Clamp, soundRow(width, in.Type == "audio"))
	case in.Name == "inputImage" || in.Name == "startImage" || in.Name == "endImage":
		r.whole.Inputs[in.Name] = r.Placeholder(in.Name, texture.Clamp)
	default:
		// It has to be bound for the warning to name it, since the prelude does the sampling.
		black := host.Flat(texture.Flat, [4]float32{3: 1})
		black.Warning = fmt.Sprintf("the image %s is black until you bind a picture with --channel %[1]s=FILE", in.Name)
		r.whole.Inputs[in.Name] = black
	}
	return r.declare("sampler2D", in.Name, "")
}

// soundRow gives each column the loudest of the values that fall in it.
func soundRow(width int, wave bool) host.SoundRow {
	return func(values, waveform []float32) []float32 {
		row, silence := make([]float32, width), float32(0)
		if wave {
			values, silence = waveform, 0.5
		}
		for i := range row {
			first := i * len(values) / width
			row[i] = slices.MaxFunc(values[first:max(first+1, (i+1)*len(values)/width)], func(a, b float32) int {
				return cmp.Compare(max(a-silence, silence-a), max(b-silence, silence-b))
			})
		}
		return row
	}
}

func (r *reader) addParameter(in input, place int) error {
	if r.declared[in.Name] {
		return nil
	}
	a := param.Annotation{At: r.Parameter(place, 0, 0).At, Exposed: true, Description: in.Label, Colour: in.Type == "color"}
	if bounds := slices.Concat(in.Min, in.Max); in.Min != nil && in.Max != nil && in.Type != "bool" && !a.Colour {
		a.Range = []float64{slices.Min(bounds), slices.Max(bounds)}
	}
	typ, value := "bool", numbers{0}
	switch in.Type {
	case "float":
		bounds := a.Range
		if bounds == nil {
			bounds = []float64{0, 1}
		}
		typ, value[0] = "float", (bounds[0]+bounds[1])/2
	case "long":
		if in.Values != nil {
			a.Range, a.Description = []float64{slices.Min(in.Values), slices.Max(in.Values)}, in.menu()
		}
		typ, value[0] = "int", slices.Concat(in.Values, in.Min, value)[0]
	case "point2d":
		typ, value = "vec2", numbers{0, 0}
	case "color":
		typ, value = "vec4", numbers{0, 0, 0, 1}
	}
	if copy(value, in.Default); in.Type == "float" && a.Range != nil {
		value[0] = min(max(value[0], a.Range[0]), a.Range[1])
	}
	if r.whole.Annotations[in.Name] = []param.Annotation{a}; len(value) == 1 {
		r.defaults[in.Name] = value[0]
	}
	var texts []string
	for _, x := range value {
		texts = append(texts, float(x))
	}
	return r.declare(typ, in.Name, fmt.Sprintf(" = %s(%s)", typ, strings.Join(texts, ", ")))
}

// menu describes an input that is one of some values.
func (in input) menu() string {
	var items []string
	for i, label := range in.Labels[:min(len(in.Labels), len(in.Values))] {
		items = append(items, fmt.Sprintf("%v is %v", in.Values[i], label))
	}
	return strings.Trim(in.Label+": "+strings.Join(items, ", "), ": ")
}

// float returns a number as GLSL.
func float(x float64) string { return strconv.FormatFloat(x, 'e', -1, 32) }
