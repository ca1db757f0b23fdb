package diag

// A Code says what kind of fault a diagnostic reports. Programs branch on it, and never on the words of
// the message. The names of the lint rules are codes too. docs/language.md lists them all for users.
type Code string

// Each stage has a broad code, for the faults that have no finer one.
const (
	Input        Code = "input"        // a file cannot be read, or its host refuses it
	Preprocessor Code = "preprocessor" // a directive or a macro
	Syntax       Code = "syntax"
	Semantic     Code = "semantic"    // the code parses, but breaks a rule of the language
	Unsupported  Code = "unsupported" // the code is valid, but welkin or the target cannot do what it asks
)

// The finer codes.
const (
	Limit        Code = "limit"
	Undeclared   Code = "undeclared" // the Subject is the name
	NoEntry      Code = "no-entry"
	SamplerShape Code = "sampler-shape" // a 2D sampler is given three coordinates; the Subject is the sampler
	Parameter    Code = "parameter"     // a setting names no parameter, or does not fit it
	UnsetUniform Code = "unset-uniform"
	Channel      Code = "channel" // a sampler has nothing bound to it, or nothing samples what is bound
	Pass         Code = "pass"    // a #pragma welkin pass is malformed, or its size or its steps are out of range
	EndlessLoop  Code = "endless-loop"
	Assertion    Code = "assertion" // one that welkin test has found to fail
	BlankPicture Code = "blank-picture"
)
