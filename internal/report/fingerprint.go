package report

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/kconv/kconv/pkg/diag"
)

// fingerprints gives each finding of a report a name of its own, which survives lines moving.
type fingerprints map[diag.Identity]int

func (seen fingerprints) next(d *diag.Diagnostic) string {
	id := d.Identity()
	seen[id]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d", []string{id.File, id.Kind, id.Namespace, id.Name, id.Path, string(id.Rule)}, seen[id]))
	return hex.EncodeToString(sum[:16])
}
