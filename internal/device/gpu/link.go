package gpu

import (
	"cmp"
	"fmt"
	"strings"
	"weak"

	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
)

// A linked is a GL program object.
type linked struct {
	gl        *egl.Context
	name      uint32
	locations map[string]int32
}

// link compiles a fragment shader, unless one with the same text is still in use: when a parameter
// moves, most passes stay as they were.
func (d *Device) link(fragment string) (*linked, error) {
	if l := d.programs[fragment].Value(); l != nil {
		return l, nil
	}
	const usualBytes = 4 << 20
	d.makeRoom(usualBytes)
	gl, name := d.gl, d.gl.CreateProgram()
	version, _, _ := strings.Cut(fragment, "\n") // the stages must agree on it
	err := cmp.Or(d.attach(name, egl.VertexShader, version+"\n"+vertexShader), d.attach(name, egl.FragmentShader, fragment))
	if err == nil {
		gl.LinkProgram(name)
		err = d.checkStatus(name, egl.LinkStatus, gl.GetProgramiv, gl.GetProgramInfoLog)
	}
	if err != nil {
		gl.DeleteProgram(name)
		return nil, err
	}
	l := &linked{gl, name, map[string]int32{}}
	d.programs[fragment] = weak.Make(l)
	own(d, l, func() {
		if gl.DeleteProgram(name); d.programs[fragment].Value() == nil {
			delete(d.programs, fragment)
		}
	})
	return l, nil
}

func (d *Device) attach(program, stage uint32, text string) error {
	gl, shader := d.gl, d.gl.CreateShader(stage)
	defer gl.DeleteShader(shader) // the program keeps it
	gl.ShaderSource(shader, 1, new(&[]byte(text)[0]), new(int32(len(text))))
	gl.CompileShader(shader)
	gl.AttachShader(program, shader)
	return d.checkStatus(shader, egl.CompileStatus, gl.GetShaderiv, gl.GetShaderInfoLog)
}

// checkStatus returns the start of the driver's complaint about a shader or a program, if it has failed.
func (d *Device) checkStatus(object, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, []byte)) error {
	var passed, length int32
	if get(object, status, &passed); passed != 0 {
		return nil
	}
	log := make([]byte, 1000)
	getLog(object, int32(len(log)), &length, log)
	return fmt.Errorf("the shader is sound, and --backend cpu can draw it, but the driver of %s does not compile it. "+
		"The driver says, of the GLSL that it was given:\n%s", d.Adapter.Name, strings.TrimSpace(string(log[:length])))
}

// location is -1, which GL ignores, for a uniform that the driver has found to be unused.
func (l *linked) location(uniform string) int32 {
	location, known := l.locations[uniform]
	if !known {
		location = l.gl.GetUniformLocation(l.name, uniform)
		l.locations[uniform] = location
	}
	return location
}

// setInt needs the program to be in use.
func (l *linked) setInt(uniform string, value int) {
	l.gl.Uniform1iv(l.location(uniform), 1, []uint32{uint32(value)})
}
