package suite

import (
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/engine"
)

// Only tan divides in these, so a division that is left in the kernel shows work that has no table.
func TestWorkOnCountersLeavesForTables(t *testing.T) {
	t.Parallel()
	long := "float f(float x) { for (int i = 0; i < 400; i++) x = sin(x + tan(float(i) + iTime));" + strings.Repeat("x = sin(x);", 300) + "return x; }\n"
	for name, c := range map[string]struct {
		body  string
		stays bool
	}{
		"a counter":    {body: "for (int i = 0; i < 300; i++) o.x += sin(p.x * tan(float(i) * iTime));"},
		"a recurrence": {body: "float s = iTime; for (int i = 0; i < 300; i++) { s = tan(s + 1.); o.xy += sin(p * s); }"},
		"a nest": {body: `for (float i = 0.; i < 40.; i++) { o.y += sin(p.y * tan(i + iTime));
			float s = i; for (int k = 0; k < 50; k++) { s += tan(float(k) + iTime); o.x += sin(p.x * s); } }`},
		"a nest whose middle loop is not counted": {body: `for (int i = 0; i < 20; i++) for (float t = p.x; t < 3.; t++)
			for (int k = 0; k < 25; k++) { o.x += sin(t * tan(float(i * k) + iTime)); if (o.x > 9.) break; }`},
		"a branch and an exit":       {body: "for (int i = 0; i < 200; i++) { if (p.y > float(i % 7)) o.x += tan(float(i)) > .5 ? p.x : 1.; if (o.x > 90.) break; }"},
		"a real function":            {body: "o.xyz = vec3(f(p.x), f(p.y), f(p.x + p.y));"},
		"a counter that pixels step": {stays: true, body: "float s = 0.; for (int i = 0; i < 300; i++) { o.x += tan(s); s += p.x; }"},
		"no known bound":             {stays: true, body: "for (int i = 0; i < iFrame + 9; i++) o.x += p.x * tan(float(i));"},
		"a long loop that ends soon": {stays: true, body: "for (int i = 0; i < 3000; i++) { o.x += p.x + abs(tan(float(i))); if (o.x > 9.) break; }"},
	} {
		if testing.Short() && name != "a branch and an exit" {
			continue // every table is read alike, so one case is enough under an emulator
		}
		source, r := long+mainImage(c.body), record(reference.Engine)
		if _, err := engine.Compile(r, lowered(t, source), true, nil); err != nil {
			t.Fatal(err)
		}
		if kernel := r.texts["mask"]; strings.Contains(kernel, "fdiv") != c.stays || strings.Contains(kernel, "= read ") == c.stays {
			t.Errorf("%s:\n%s", name, kernel)
		}
		drawEverywhere(t, source, frameFor(1))
	}
}
