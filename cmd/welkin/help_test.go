package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The commands are found as a user finds them, so that a new one is tested too.
func TestEveryHelpHasAnExample(t *testing.T) {
	section := func(help []byte, title string) string {
		return regexp.MustCompile(`(?m)^` + title + `:\n(.+\n)+`).FindString(string(help))
	}
	// The commands stand between the examples and the flags.
	listing := func(help []byte) string {
		_, rest, _ := strings.Cut(string(help), section(help, "Examples"))
		list, _, _ := strings.Cut(rest, "Flags:")
		return list
	}
	commands := []string{""}
	for i := 0; i < len(commands); i++ {
		command := commands[i]
		help, err := exec.Command("welkin", append(strings.Fields(command), "--help")...).Output()
		if err != nil || !regexp.MustCompile(`welkin`+command+`\b`).MatchString(section(help, "Examples")) {
			t.Errorf("welkin%s --help has no example of it (%v):\n%s", command, err, help)
		}
		for _, listed := range regexp.MustCompile(`(?m)^  (\S+)`).FindAllStringSubmatch(listing(help), -1) {
			commands = append(commands, command+" "+listed[1])
		}
	}
	if len(commands) < 10 {
		t.Errorf("found only %q", commands)
	}
}

func TestEveryCommandIsInAGroup(t *testing.T) {
	help, err := exec.Command("welkin", "--help").Output()
	if err != nil || strings.Contains(string(help), "Commands:") {
		t.Errorf("cobra has a heading of its own (%v):\n%s", err, help)
	}
}
