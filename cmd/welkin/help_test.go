package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var helpExamples = regexp.MustCompile(`(?m)^Examples:\n(.+\n)+`)

// helpTexts returns each command's help, by a name such as "welkin farm serve". The commands are found as a user
// finds them, so that a new one is tested too.
func helpTexts(t *testing.T) map[string]string {
	texts := map[string]string{}
	commands := []string{"welkin"}
	for i := 0; i < len(commands); i++ {
		command := commands[i]
		help, err := exec.Command("welkin", append(strings.Fields(command)[1:], "--help")...).Output()
		if err != nil {
			t.Fatalf("%s --help: %v", command, err)
		}
		texts[command] = string(help)
		_, rest, _ := strings.Cut(string(help), helpExamples.FindString(string(help)))
		list, _, _ := strings.Cut(rest, "Flags:")
		for _, listed := range regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(list, -1) {
			commands = append(commands, command+" "+listed[1])
		}
	}
	if len(commands) < 10 {
		t.Fatalf("found only %q", commands)
	}
	return texts
}

func TestHelp(t *testing.T) {
	texts := helpTexts(t)
	for command, help := range texts {
		if !regexp.MustCompile(command + `\b`).MatchString(helpExamples.FindString(help)) {
			t.Errorf("%s --help has no example of it:\n%s", command, help)
		}
	}
	// Cobra lists any command that has no group under "Additional Commands".
	if strings.Contains(texts["welkin"], "Commands:") {
		t.Errorf("a command is in no group:\n%s", texts["welkin"])
	}
}
