package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/assert"
	"github.com/welkin-gfx/welkin/internal/lab/diff"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// goldenSuffix follows a shader's whole name, so that no two shaders share a golden, and none is taken for a texture.
const goldenSuffix = ".golden.png"

type testFlags struct {
	labFlags
	update    bool
	tolerance float64
	results   []testResult
}

type testResult struct {
	File        string    `json:"file"`
	Name        string    `json:"name"`
	Outcome     string    `json:"outcome"` // passed, failed, skipped or updated
	Diagnostics []finding `json:"diagnostics,omitempty"`
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run the tests in shaders, and compare their pictures with saved ones",
		Long: `Run the tests in shaders, and compare their pictures with goldens.

A PATH is a GLSL or Cg file, or a folder to search. A test is a function such as
void testSomething(), with wkAssert and wkAssertNear from <welkin/test.glsl>. One
that takes numbers is a property, and is tried on ` + fmt.Sprint(assert.Points) + ` seeded points.

A shader's picture is compared with NAME` + goldenSuffix + ` beside it, if there is one. Any
assertion that runs while it is drawn, st_assert included, must hold at every pixel.

The exit status is 1 if a test fails, or if there is none.`,
		Example: "  welkin test .\n  welkin test clouds.glsl --update --time 2",
		Args:    takes("one or more files or folders, such as . for this one", 1, math.MaxInt),
		RunE:    f.run,
	}
	cmd.Flags().BoolVar(&f.update, "update", false, "write each shader's picture as its golden")
	cmd.Flags().Float64Var(&f.tolerance, "tolerance", 0, "the highest `SCORE` against a golden that passes, as for diff")
	f.addTo(cmd)
	setDefaultSize(cmd, 320, 180)
	return cmd
}

func (f *testFlags) run(cmd *cobra.Command, paths []string) error {
	frame, options, err := f.resolve(cmd)
	if err != nil {
		return err
	} else if !(f.tolerance >= 0 && f.tolerance <= 1) {
		return usagef("--tolerance must be from 0 to 1")
	}
	spec, err := f.input.complete(shader.Spec{})
	if err != nil {
		return err
	}
	for _, path := range paths {
		shaders, err := findShaders(path)
		if err != nil {
			return err
		}
		for _, name := range shaders {
			// A folder may hold parts of shaders, which do not compile alone.
			if wanted := name == path || seemsTested(name); wanted || f.update {
				if err := f.test(cmd, name, spec, frame, options); err != nil && wanted {
					f.record(name, "compile", "", err)
				}
			}
		}
	}
	counts := map[string]int{}
	for _, r := range f.results {
		counts[r.Outcome]++
	}
	if f.json {
		err = printJSON(map[string]any{"tests": append([]testResult{}, f.results...)})
	}
	switch ran := len(f.results) - counts["skipped"]; {
	case ran == 0:
		return errors.New("there are no tests: write a function such as void testSomething(), or make a golden picture with --update")
	case counts["failed"] > 0:
		return fmt.Errorf("%d of %s failed", counts["failed"], diag.Count(ran, "test"))
	}
	return err
}

// record prints how a test has ended: as failed if there is an error.
func (f *testFlags) record(file, name, outcome string, err error) {
	if err != nil {
		outcome = "failed"
	}
	f.results = append(f.results, testResult{file, name, outcome, findingsOf(file, err)})
	if !f.json {
		fmt.Printf("%-7s  %s  %s\n", outcome, diag.OneLine(file), name)
	}
	if !f.json && err != nil {
		report(err)
	}
}

// test runs all of one shader's tests. The error says why they cannot be run.
func (f *testFlags) test(cmd *cobra.Command, name string, spec shader.Spec, frame render.Frame, options render.Options) (err error) {
	if spec.Source, err = host.Open(name); err != nil {
		return err
	}
	open := func(goal shader.Goal) (*lab.Subject, error) {
		spec.Goal = goal
		program, err := shader.Load(spec)
		if err != nil {
			return nil, err
		}
		return lab.Open(program, frame, options)
	}
	subject, err := open(shader.ForValue)
	if err != nil {
		return err
	}
	for _, t := range assert.Tests(subject) {
		if t.CanRun() {
			f.record(name, t.Name, "passed", t.Run(cmd.Context()))
		} else {
			f.record(name, t.Name, "skipped", nil)
		}
	}
	path := goldenOf(name)
	golden, unread := diff.Read(path)
	if unread == nil && !cmd.Flags().Changed("size") {
		frame.Width, frame.Height = golden.Width, golden.Height
	}
	hasGolden := !errors.Is(unread, fs.ErrNotExist)
	if subject, err = open(shader.ForPicture); diag.Has(err, diag.NoEntry) && !hasGolden {
		return nil
	} else if err != nil {
		return err
	}
	if any, err := assert.Drawing(cmd.Context(), subject); any {
		f.record(name, "assertions", "passed", err)
	}
	if !f.update && !hasGolden {
		return nil
	}
	picture, err := lab.Draw(cmd.Context(), subject.Original, frame)
	if picture.MakeOpaque(); err != nil {
		f.record(name, "picture", "", err)
	} else if f.update {
		err := refuseOverwrite(subject.Program.Shader.Files(), path)
		if err == nil {
			err = writePicture(path, picture)
		}
		f.record(name, "picture", "updated", err)
	} else if unread != nil {
		f.record(name, "picture", "", unread)
	} else {
		f.record(name, "picture", "passed", f.compare(picture, golden.Picture, path))
	}
	return nil
}

func (f *testFlags) compare(picture, golden imageio.Picture, path string) error {
	result, err := diff.Pictures(picture, golden)
	if err != nil || result.Score <= f.tolerance {
		return err
	}
	var text strings.Builder
	result.Print(&text)
	return fmt.Errorf("the picture differs from %s, with a %s; welkin diff shows where, and --update takes the new one", path, strings.TrimSpace(text.String()))
}

func goldenOf(name string) string {
	if clean := filepath.Clean(name); filepath.Base(clean) != "." && filepath.Base(clean) != ".." {
		return clean + goldenSuffix
	}
	absolute, _ := filepath.Abs(name) // it has been opened
	return absolute + goldenSuffix
}

// findShaders returns a file, or the shaders in and below a folder. A folder of tabs is one shader.
func findShaders(root string) (found []string, _ error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, err
	}
	extensions := strings.Fields(".glsl .frag .fs .shader .cg .cginc .hlsl")
	isShader := func(e fs.DirEntry) bool { return slices.Contains(extensions, strings.ToLower(filepath.Ext(e.Name()))) }
	entries, err := os.ReadDir(root)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isShader(e) && strings.HasPrefix(strings.ToLower(e.Name()), "image.") }) {
		return []string{root}, err
	}
	for _, e := range entries {
		if err == nil && e.Name()[0] != '.' && e.Name() != "node_modules" && (e.IsDir() || isShader(e)) {
			var more []string
			more, err = findShaders(filepath.Join(root, e.Name()))
			found = append(found, more...)
		}
	}
	return found, err
}

var mentionsTests = regexp.MustCompile(`\bvoid\s+test[^a-z]|\b(wkAssert|st_assert)`)

// seemsTested reports whether a shader has a golden, or text that may be a test. A folder of tabs always may.
func seemsTested(name string) bool {
	if _, err := os.Stat(goldenOf(name)); err == nil {
		return true
	}
	source, err := host.Open(name)
	text, _ := syntax.Decode(source.Text) // compiling it reports any error
	return err != nil || source.Folder || mentionsTests.Match(text)
}
