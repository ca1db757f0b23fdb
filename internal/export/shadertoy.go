package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A tab is a pass as Shadertoy has it.
type tab struct {
	role     shadertoy.Role
	code     string
	channels [len(host.ChannelNames)]channel
}

// A channel is one of a tab's samplers.
type channel struct {
	host.Input
	sampler string // the shader's name for it; empty if the channel is free
	sampled bool
}

func (x *exporter) shadertoy(asJSON bool) (string, error) {
	err := x.plan(bufferRules{"Shadertoy", 4, func(_ texture.Filter, wrap texture.Wrap) bool { return wrap != texture.Mirror }})
	if err != nil {
		return "", err
	}
	roles := x.roles()
	var tabs []*tab
	for _, p := range append(slices.Clip(x.buffers), x.shader.Passes()[len(x.shader.Buffers):]...) {
		t := &tab{role: roles[p]}
		if err := x.fill(t, p, roles); err != nil {
			return "", err
		}
		tabs = append(tabs, t)
	}
	switch {
	case asJSON:
		return x.document(tabs, roles)
	case len(tabs) == 1 && tabs[0].role == shadertoy.Image:
		return tabs[0].code, nil
	}
	x.warnf("paste each part into the tab that its banner names; or write a .json file, which keeps the tabs and their channels")
	return strings.TrimSuffix(linesOf(tabs, func(t *tab) string { return fmt.Sprintf("// ======== %v ========\n\n%s", t.role, t.code) }), "\n"), nil
}

// roles gives each pass a tab. Buffers keep their letters if they have them, and always their order.
func (x *exporter) roles() map[*host.Pass]shadertoy.Role {
	roles := map[*host.Pass]shadertoy.Role{x.shader.Image: shadertoy.Image, x.shader.Sound: shadertoy.Sound}
	flat := slices.DeleteFunc(slices.Clone(x.buffers), func(p *host.Pass) bool {
		roles[p] = shadertoy.CubeA
		return p.Cube
	})
	next := shadertoy.BufferA
	for i, p := range flat {
		if own := shadertoy.RoleNamed(p.Name); own > next && own+shadertoy.Role(len(flat)-1-i) <= shadertoy.BufferD {
			next = own
		}
		roles[p] = next
		next++
	}
	return roles
}

// claim returns the channel for a sampler: its own, or that of the same input, or a free one. It is -1 if there is none.
func (t *tab) claim(sampler string, in host.Input) int {
	i := slices.IndexFunc(t.channels[:], func(c channel) bool { return c.sampler == sampler })
	if i < 0 && isBound(in) {
		i = slices.IndexFunc(t.channels[:], func(c channel) bool { return c.Input == in })
	}
	if i < 0 {
		if i = slices.IndexFunc(t.channels[:], func(c channel) bool { return c.sampler == "" }); i >= 0 {
			t.channels[i] = channel{Input: in, sampler: sampler}
		}
	}
	return i
}

// fill prints a pass into its tab.
func (x *exporter) fill(t *tab, p *host.Pass, roles map[*host.Pass]shadertoy.Role) (err error) {
	j := x.newJob(p)
	for _, v := range j.Program.Pruned().Globals {
		_, described := j.Meaning(v.Name)
		for i, name := range host.ChannelNames {
			in, describes := j.Inputs[name], len(described) > 1
			if !isFlat(in) && j.emulated(name) == nil && (v.Name == name || describes && isBound(in)) {
				t.channels[i] = channel{Input: in, sampler: name}
			}
		}
	}
	var homeless []string
	claim := func(sampler string, in host.Input) int {
		i := t.claim(sampler, in)
		if i < 0 && isBound(in) {
			homeless = append(homeless, sampler)
		}
		return i
	}
	j.target = shadertoyTarget(func(sampler string) int { return claim(sampler, j.Inputs[sampler]) })
	j.sampler = func(name string, in host.Input, typ string) string {
		if typ != in.Shape().SamplerType() {
			return ""
		}
		i := claim(name, in)
		if i < 0 {
			return ""
		}
		t.channels[i].sampled = true
		return host.ChannelNames[i]
	}

	entry, program, wrapper := j.Entry, j.fromOwnEntry(), false
	if program == nil {
		if t.role == shadertoy.Sound || t.role == shadertoy.CubeA {
			return fmt.Errorf("cannot export the %v tab of %s: %s must be a function with the parameters that Shadertoy gives it", t.role, x.shader.Name, entry)
		}
		if entry, program = "mainImage", j.asMainImage(); program == nil {
			entry, program, wrapper = "shade", j.Program, true
		}
	}
	printed, err := j.print(program, entry, "")
	if err != nil {
		return err
	}
	if homeless != nil {
		return fmt.Errorf("cannot export %s: Shadertoy gives a tab four channels, and none is left for '%s'; --to glsl takes more", x.shader.Name, homeless[0])
	}
	t.code = joined(printed.Heading, x.instructions(t, roles), j.macroLines(), printed.Source)
	if wrapper {
		t.code += "\nvoid mainImage(out vec4 welkin_colour, vec2 welkin_position) {\n" + j.shade("welkin_colour", printed.Colour) + "}\n"
	}
	return nil
}

var shadertoyValues = map[uniform.Meaning]value{
	uniform.Resolution: {"vec3", "iResolution"}, uniform.Time: {"float", "iTime"}, uniform.TimeDelta: {"float", "iTimeDelta"},
	uniform.FrameRate: {"float", "iFrameRate"}, uniform.SampleRate: {"float", "iSampleRate"}, uniform.Frame: {"int", "iFrame"},
	uniform.Mouse: {"vec4", "iMouse"}, uniform.Date: {"vec4", "iDate"},
	uniform.InputSizes: {"vec3[4]", "iChannelResolution"}, uniform.InputTimes: {"float[4]", "iChannelTime"},
}

func shadertoyTarget(channelOf func(sampler string) int) *target {
	t := &target{
		values: shadertoyValues, names: strings.Fields("HW_PERFORMANCE st_assert iCh0 iCh1 iCh2 iCh3 iTimeOffset iSampleOffset " +
			"shadertoy_out_color outColor mainImage mainCubemap mainSound mainVR iChannel0 iChannel1 iChannel2 iChannel3"),
		sizeOf: func(_ *job, sampler string) string {
			return fmt.Sprintf("iChannelResolution[%d]", max(channelOf(sampler), 0))
		},
	}
	for _, v := range shadertoyValues {
		t.names = append(t.names, v.text)
	}
	return t
}

// instructions returns comments that say what to bind.
func (x *exporter) instructions(t *tab, roles map[*host.Pass]shadertoy.Role) string {
	var text strings.Builder
	for i, c := range t.channels {
		switch name := host.ChannelNames[i]; {
		case isBound(c.Input):
			fmt.Fprintf(&text, "// Set %s to %s.\n", name, describe(c.Input, roles[c.Buffer].String()))
		case c.sampled && c.sampler != name:
			fmt.Fprintf(&text, "// %s stands for %s.\n", name, c.sampler)
		}
		if c.Media != nil && c.Media.SoundRow {
			x.warnf("Shadertoy lays sound out in its own way, so '%s' will read other values there", c.sampler)
		}
		if c.Wrap == texture.Mirror {
			x.warnf("Shadertoy cannot mirror a texture, so '%s' will repeat", c.sampler)
		}
	}
	return text.String()
}

type object = map[string]any

// document returns the tabs in the JSON of Shadertoy's API.
func (x *exporter) document(tabs []*tab, roles map[*host.Pass]shadertoy.Role) (string, error) {
	kinds := map[shadertoy.Role]string{shadertoy.CubeA: "cubemap", shadertoy.Image: "image", shadertoy.Sound: "sound"}
	var passes []object
	for _, t := range tabs {
		inputs := []object{}
		for i, c := range t.channels {
			if !isBound(c.Input) {
				continue
			}
			input := object{"id": 0, "channel": i, "sampler": object{
				"filter": c.Filter.String(), "wrap": c.Wrap.String(), "vflip": strconv.FormatBool(c.Media != nil && c.Media.Flip),
				"srgb": "false", "internal": "byte",
			}}
			if c.Media != nil {
				input["ctype"], input["src"] = mediaKind(c.Media), "/media/a/"+mediaName(c.Media)
			} else {
				role, preview := roles[c.Buffer], "cubemap00"
				if role.IsBuffer() {
					preview = fmt.Sprintf("buffer%02d", role-shadertoy.BufferA)
				}
				input["ctype"], input["id"], input["src"] = cmp.Or(kinds[role], "buffer"), role.ID(), "/media/previz/"+preview+".png"
			}
			inputs = append(inputs, input)
		}
		passes = append(passes, object{
			"name": t.role.String(), "type": cmp.Or(kinds[t.role], "buffer"), "code": t.code,
			"inputs": inputs, "outputs": []object{{"id": t.role.ID(), "channel": 0}},
		})
	}
	text, err := json.MarshalIndent(object{"Shader": object{"ver": "0.1", "info": object{"name": title(x.program)}, "renderpass": passes}}, "", "  ")
	return string(text) + "\n", err
}

// mediaKind returns Shadertoy's word for some media.
func mediaKind(m *host.Media) string {
	switch {
	case m.Keyboard:
		return "keyboard"
	case m.Plays && (m.File != "" && !media.IsAudio(m.File) || m.NewPlayer == nil):
		return "video"
	case m.Plays:
		return "music"
	}
	return map[texture.Shape]string{texture.Flat: "texture", texture.Cube: "cubemap", texture.Volume: "volume"}[m.Shape]
}
