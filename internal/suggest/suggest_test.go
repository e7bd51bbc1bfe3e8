package suggest

import (
	"strings"
	"testing"
)

func TestClosest(t *testing.T) {
	fields := []string{"name", "image", "imagePullPolicy", "ports", "env", "envFrom", "args"}
	for word, want := range map[string]string{
		"anme":                     "name",
		"Image":                    "image",
		"image_pull_policy":        "imagePullPolicy",
		"imagePulPolcy":            "imagePullPolicy",
		"port":                     "ports",
		"envs":                     "env",
		"envFro":                   "envFrom",
		"name":                     "",
		"tag":                      "",
		"":                         "",
		strings.Repeat("name", 99): "",
	} {
		if got := Closest(word, fields); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
