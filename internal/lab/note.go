package lab

// A Note is what a tool has to say beside a line.
type Note struct {
	File   string  `json:"file"`
	Line   int     `json:"line"`
	Text   string  `json:"text"`
	Detail string  `json:"detail,omitempty"`
	Weight float64 `json:"weight"` // from 0 to 1
}
