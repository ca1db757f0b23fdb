package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/png"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"welkin": main}) }

// Each script in testdata runs the command as a user would.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "pixel": pixel, "await": await},
	})
}

// status N PROGRAM ARGS... runs a program, which must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}

// pixel FILE X,Y... prints a picture's size and kind, and those pixels, counted from the top left.
func pixel(ts *testscript.TestScript, _ bool, args []string) {
	picture, _, err := image.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	fmt.Fprintf(ts.Stdout(), "%v %T", picture.Bounds().Size(), picture)
	for _, place := range args[1:] {
		var x, y int
		_, err := fmt.Sscanf(place, "%d,%d", &x, &y)
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), " ", color.NRGBAModel.Convert(picture.At(x, y)))
	}
}

// await PATTERN waits until some file matches. Negated, it requires that none does.
func await(ts *testscript.TestScript, negated bool, args []string) {
	for range 3000 {
		matches, _ := filepath.Glob(ts.MkAbs(args[0]))
		if negated && len(matches) > 0 {
			ts.Fatalf("found %v", matches)
		}
		if negated || len(matches) > 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("nothing matches %s", args[0])
}

func TestTheLibrarysOwnTests(t *testing.T) {
	if out, err := exec.Command("welkin", "test", "../../shaders/testdata").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}
