package vscode

import (
	"fmt"
	"strings"
)

// keyboardSampler is what a live keyboard is bound to.
const keyboardSampler = "welkin_keyboard"

// keyboardDeclarations is what #iKeyboard gives a shader. Unless it is live, no key is touched.
func keyboardDeclarations(live bool) string {
	var text strings.Builder
	if live {
		text.WriteString("uniform sampler2D " + keyboardSampler + ";\n")
	}
	for row, state := range []string{"Down", "Pressed", "Toggled", "Released"} {
		answer := "false"
		if live {
			answer = fmt.Sprintf("texelFetch(%s, ivec2(key, %d), 0).r > 0.5", keyboardSampler, row)
		}
		fmt.Fprintf(&text, "bool isKey%s(int key) { return %s; }\n", state, answer)
	}
	// Runs of keys with successive JavaScript codes.
	for _, run := range []struct {
		first int
		names string
	}{
		{8, "Backspace Tab"}, {13, "Enter"}, {16, "Shift Ctrl Alt Pause Caps"}, {27, "Escape"},
		{32, "Space PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"}, {45, "Insert Delete"},
		{48, "0 1 2 3 4 5 6 7 8 9"}, {65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select"},
		{96, "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadMultiply NumpadAdd"},
		{109, "NumpadSubtract NumpadPeriod NumpadDivide"}, {144, "NumLock ScrollLock"},
		{186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"},
		{219, "OpenBracket BackSlash CloseBraket SingleQuote"}, // the extension spells it so
		{112, "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"},
	} {
		for i, name := range strings.Fields(run.names) {
			fmt.Fprintf(&text, "const int Key_%s = %d;\n", name, run.first+i)
		}
	}
	return text.String()
}
