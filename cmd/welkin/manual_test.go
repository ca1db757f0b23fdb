package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/rogpeppe/go-internal/txtar"
)

const checkout = "../.."

var (
	// A block's groups are the name that the text before it says to save it as, its language and its text.
	codeBlock = regexp.MustCompile("(?ms)(?:Save this as `([^`]+)`:\n\n)?^```(\\w*)\n(.*?)^```")
	codeSpan  = regexp.MustCompile("`([^`\n]+)`")
	// A command's groups are its arguments, up to a comment, a pipe or an &, and the lines of output after it.
	shellCommand   = regexp.MustCompile(`(?m)^(?:welkin|go run \./cmd/welkin) (.*?)(?: +[#|&].*)?$()`)
	consoleCommand = regexp.MustCompile(`(?m)^\$ welkin (.*)\n((?:[^$].*\n)*)`)
	longFlag       = regexp.MustCompile(`(?:^| )(--[a-z][a-z-]*)`)
)

// manualPages returns the text of each page, by its path.
func manualPages(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/lessons/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(checkout, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	if len(pages) < 20 {
		t.Fatalf("found only %d pages", len(pages))
	}
	return pages
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestManualLinks(t *testing.T) {
	pages, docs := manualPages(t), filepath.Join(checkout, "docs")
	linked, indexed := map[string]bool{}, map[string]bool{}
	link := regexp.MustCompile(`(?:\]\(|<img src=")([^)"]+)`)
	for path, page := range pages {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to %s, which does not exist", path, match[1])
			}
			linked[target] = true
			indexed[target] = indexed[target] || path == filepath.Join(docs, "README.md")
		}
	}
	err := filepath.WalkDir(docs, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case filepath.Dir(path) == docs && filepath.Ext(path) == ".md" && entry.Name() != "README.md" && !indexed[path]:
			t.Errorf("the index lacks %s", path)
		case filepath.Base(filepath.Dir(path)) == "images" && !linked[path]:
			t.Errorf("no page shows %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A mention of a command, in a block or in a sentence, may use only that command's flags. A flag that is
// mentioned alone must belong to some command.
func TestManualFlags(t *testing.T) {
	flags := map[string][]string{}
	var all []string
	for command, help := range helpTexts(t) {
		for _, match := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			flags[command] = append(flags[command], match[1])
		}
		all = append(all, flags[command]...)
	}
	commandName := regexp.MustCompile(`^welkin( farm)?( [a-z]+\b)?`)
	for path, page := range manualPages(t) {
		var mentions []string
		for _, span := range codeSpan.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			mentions = append(mentions, span[1])
		}
		for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
			for _, command := range commandsIn(block) {
				mentions = append(mentions, "welkin "+command[1])
			}
		}
		for _, mention := range mentions {
			known := all
			if strings.HasPrefix(mention, "welkin ") {
				if known = flags[commandName.FindString(mention)]; known == nil {
					t.Errorf("%s: there is no such command as %s", path, mention)
				}
			} else if !strings.HasPrefix(mention, "--") {
				continue
			}
			for _, flag := range longFlag.FindAllStringSubmatch(mention, -1) {
				if !slices.Contains(known, flag[1]) {
					t.Errorf("%s: there is no %s in %s", path, flag[1], mention)
				}
			}
		}
	}
}

func commandsIn(block []string) [][]string {
	switch block[2] {
	case "sh":
		return shellCommand.FindAllStringSubmatch(block[3], -1)
	case "console":
		return consoleCommand.FindAllStringSubmatch(block[3], -1)
	}
	return nil
}

// Each page's commands run in order, in a folder of their own. A command must succeed, unless the page shows
// it ending in an error. The lessons' commands come from exercises that internal/lessons tests.
func TestManualCommands(t *testing.T) {
	_, noFFmpeg := exec.LookPath("ffmpeg")
	files := readersFiles(t, noFFmpeg == nil)
	pages, help := manualPages(t), helpTexts(t)
	// These examples name lines of a scene, which an edit to it may move.
	examples := helpExamples.FindString(help["welkin probe"]) + helpExamples.FindString(help["welkin trace"])
	pages["help"] = "```sh\n" + strings.ReplaceAll(examples, "\n  ", "\n") + "```"
	for path, page := range pages {
		if filepath.Base(filepath.Dir(path)) == "lessons" && filepath.Base(path) != "README.md" {
			continue
		}
		t.Run(strings.TrimPrefix(filepath.ToSlash(path), checkout+"/"), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			if err := os.CopyFS(folder, os.DirFS(files)); err != nil {
				t.Fatal(err)
			}
			for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
				if block[1] != "" {
					if err := os.WriteFile(filepath.Join(folder, block[1]), []byte(block[3]), 0o666); err != nil {
						t.Fatal(err)
					}
				}
				for _, command := range commandsIn(block) {
					line, fails := command[1], regexp.MustCompile(`(?m)^welkin: `).MatchString(command[2])
					if needsMore.MatchString(line) || noFFmpeg != nil && needsFFmpeg.MatchString(line) {
						t.Logf("skipped welkin %s", line)
						continue
					}
					args := shrink(t, slowVariant.ReplaceAllString(line, "check $1$2"))
					want := 0
					if fails {
						want = 1
					}
					if status, messages := runIn(t, folder, args...); status != want {
						t.Errorf("welkin %s\nas %q exits with %d, want %d:\n%s", line, args, status, want, messages)
					}
				}
			}
		})
	}
}

var (
	// These commands serve until they are stopped, or need a server or a GPU. Only their flags are checked.
	needsMore   = regexp.MustCompile(`^(studio|lsp|farm)\b|--farm |--backend gpu`)
	needsFFmpeg = regexp.MustCompile(`\.(mp4|mov|webm|mp3)\b`)
	// These two scenes draw large tables at any size. A picture of one with other parameters is only compiled.
	slowVariant = regexp.MustCompile(`^render (opensea|skybox) -o \S+\.png(?: --size \S+)?((?: --set \S+)+)$`)
)

// shrink splits a command into words, and makes its pictures tiny and its films four frames long. A shell's
// variable stands for 0.
func shrink(t *testing.T, line string) []string {
	args, err := shellquote.Split(os.Expand(line, func(string) string { return "0" }))
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	value := func(flag string) string {
		if i := slices.Index(args, flag); i >= 0 {
			return args[i+1]
		}
		return ""
	}
	// The last of a flag's values wins.
	set := func(flag, value string) { args = append(args, flag, value) }
	draws := []string{"render", "noise", "bench", "probe", "trace", "cost", "sweep", "ablate", "test"}
	if !slices.Contains(draws, args[0]) || strings.HasSuffix(value("-o"), ".wav") {
		return args
	}
	switch size := value("--size"); {
	case size == "input":
	case strings.Count(size, "x") == 2:
		set("--size", "8x8x8")
	default:
		set("--size", "16x16")
	}
	if value("--pixel") != "" {
		set("--pixel", "3,1")
	}
	if value("--sheet") != "" {
		set("--sheet", "2x2")
	} else if seconds, err := strconv.ParseFloat(value("--duration"), 64); err == nil {
		set("--fps", fmt.Sprint(4/seconds))
	}
	return args
}

func runIn(t *testing.T, folder string, args ...string) (status int, messages string) {
	var stderr bytes.Buffer
	cmd := exec.Command("welkin", args...)
	cmd.Dir, cmd.Stderr = folder, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), stderr.String()
}

// readersFiles returns a folder with the files that the manual's commands take the reader to have.
func readersFiles(t *testing.T, hasFFmpeg bool) string {
	folder := t.TempDir()
	archive, err := txtar.ParseFile("testdata/manual/files.txt")
	if err == nil {
		err = txtar.Write(archive, folder)
	}
	if err == nil {
		err = os.CopyFS(filepath.Join(folder, "examples"), os.DirFS(filepath.Join(checkout, "examples")))
	}
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{"seascape -o sky_{}.png", "water -o in/%04d.exr --frames 2"}
	for _, picture := range []string{"photo.jpg", "a.jpg", "b.jpg", "noise.png", "terminal.png"} {
		lines = append(lines, "examples/rings.glsl -o "+picture)
	}
	if hasFFmpeg {
		lines = append(lines, "water -o clip.mov --frames 2", "water -o a.mp4 --frames 2")
		for _, song := range []string{"song.mp3", "my song.flac"} {
			if out, err := exec.Command("ffmpeg", "-f", "lavfi", "-i", "sine=d=5", filepath.Join(folder, song)).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		}
	}
	for _, line := range lines {
		if status, messages := runIn(t, folder, shrink(t, "render "+line)...); status != 0 {
			t.Fatalf("%s: %s", line, messages)
		}
	}
	return folder
}
