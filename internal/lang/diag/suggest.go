package diag

import (
	"strconv"
	"strings"
)

// longestSuggested bounds the quadratic work of comparing two names.
const longestSuggested = 64

// Suggest returns the candidate that name is most likely a slip for, or "" if none is close.
// Of equally close ones it returns the first.
func Suggest(name string, candidates []string) string {
	if len(name) > longestSuggested {
		return ""
	}
	lower := strings.ToLower(name)
	best, bestDistance := "", min(len(name)/3, 3)+1
	for _, candidate := range candidates {
		if gap := len(candidate) - len(name); candidate == name || max(gap, -gap) >= bestDistance {
			continue
		}
		if d := distance(lower, strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, previous, current := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range current {
		current[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, current = previous, current, older
		current[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			current[j] = min(replace, previous[j]+1, current[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
	}
	return current[len(b)]
}

// Count returns "1 noun" or "n nouns".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
