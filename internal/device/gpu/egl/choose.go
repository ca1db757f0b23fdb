package egl

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// An Adapter describes one of the machine's devices.
type Adapter struct {
	Number   int    `json:"number"`
	Name     string `json:"name,omitempty"`
	Driver   string `json:"driver,omitempty"`
	Software bool   `json:"software"`
	// Problem says why it cannot be used, if so.
	Problem string `json:"problem,omitempty"`
}

func (a Adapter) String() string {
	switch {
	case a.Problem != "":
		return strings.TrimSpace(a.Name + " cannot be used: " + a.Problem)
	case a.Software:
		return fmt.Sprintf("%s, in software, with %s", a.Name, a.Driver)
	}
	return fmt.Sprintf("%s, with %s", a.Name, a.Driver)
}

// contexts opens each device in turn, since only a context knows its name, and whether it is software.
// One that has a Problem is already closed.
func (egl *library) contexts() iter.Seq[*Context] {
	return func(yield func(*Context) bool) {
		places, works := egl.devices(), false
		for number, at := range places {
			c := egl.open(number, at)
			if works = works || c.Problem == ""; !yield(c) {
				return
			}
		}
		if !works && egl.offers(0, "EGL_MESA_platform_surfaceless") {
			yield(egl.open(len(places), place{platform: eglPlatformSurfaceless}))
		}
	}
}

// Adapters lists the machine's devices.
func Adapters() (adapters []Adapter, err error) {
	egl, err := load()
	if err != nil {
		return nil, err
	}
	for c := range egl.contexts() {
		adapters = append(adapters, c.Adapter)
		c.Close()
	}
	if adapters == nil {
		return nil, noDriver("EGL finds no device")
	}
	return adapters, nil
}

// Open returns a context on the device with that number, or with those words in its description.
// With no choice it takes the first real device, or else the first in software.
func Open(choice string) (*Context, error) {
	egl, err := load()
	if err != nil {
		return nil, err
	}
	return choose(egl.contexts(), choice)
}

func choose(contexts iter.Seq[*Context], choice string) (*Context, error) {
	var seen []Adapter
	var fallback *Context // it serves unless a better one follows
	for c := range contexts {
		seen = append(seen, c.Adapter)
		fits, best := c.matches(choice)
		switch {
		case best:
			fallback.Close()
			if c.Problem != "" {
				return nil, fmt.Errorf("device %d: %v", c.Number, c.Adapter)
			}
			return c, nil
		case fits && fallback == nil:
			fallback = c
		default:
			c.Close()
		}
	}
	list, works := "", false
	for _, a := range seen {
		list += fmt.Sprintf("\n  %d: %v", a.Number, a)
		if works = works || a.Problem == ""; a.Problem != "" && fallback != nil && choice == "" {
			fallback.PassedOver = append(fallback.PassedOver, a)
		}
	}
	switch {
	case fallback != nil:
		return fallback, nil
	case works:
		return nil, fmt.Errorf("no device that works has the number or the name %q; there are:%s", choice, list)
	}
	return nil, noDriver("EGL finds no device that works" + list)
}

// matches says how well the device meets a choice. A choice of digits is first taken as a device's number.
// If it has several digits, it may also be part of a name, as 4090 is.
func (a Adapter) matches(choice string) (fits, best bool) {
	number, err := strconv.Atoi(choice)
	numeric := err == nil
	if numeric && (number == a.Number || len(choice) == 1) {
		return false, number == a.Number
	}
	fits = a.Problem == "" && strings.Contains(strings.ToLower(a.String()), strings.ToLower(choice))
	return fits, fits && !a.Software && !numeric
}
