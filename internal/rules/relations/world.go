package relations

import (
	"path"
	"strings"
)

// A place is a file, with what decides which other files its objects can see.
type place struct {
	file, dir string
	// world names the environments that the file's path leads through, each followed by a slash.
	// Objects see each other if one's world starts with the other's, so a base, whose world is "", is seen by all.
	world string
	// unpacked keeps the objects of the file's long records, which many others may ask for.
	unpacked map[*Record]*object
}

func (p *place) sees(other *place) bool {
	return strings.HasPrefix(p.world, other.world) || strings.HasPrefix(other.world, p.world)
}

// assignPlaces sets every record's place. A folder is a world of its own if it is named like an
// environment, or if it defines an object that a sibling folder defines too.
func assignPlaces(records []*Record) {
	rivals := rivalFolders(records)
	places := map[string]*place{}
	var last *place
	for _, r := range records {
		if file := *r.file; last == nil || last.file != file {
			if last = places[file]; last == nil {
				last = &place{file: file, dir: path.Dir(file), world: worldOf(file, rivals)}
				places[file] = last
			}
		}
		r.place = last
	}
}

func rivalFolders(records []*Record) map[string]bool {
	type identity struct {
		kind            kind
		namespace, name string
	}
	rivals := map[string]bool{}
	if len(records) == 0 || *records[0].file == *records[len(records)-1].file {
		return rivals
	}
	// Files come in order, so comparing each definition with the one before finds every branch.
	previous := make(map[identity]*Record, len(records))
	for _, r := range records {
		// The parts of one installation often each declare their Namespace.
		if r.kind == otherKind || r.kind == secretMakerKind || r.kind == namespaceKind || r.kind == patchKind || r.repeatable {
			continue
		}
		namespace, name := r.names()
		id := identity{r.kind, namespace, name}
		if other := previous[id]; other != nil {
			a, b := *r.file, *other.file
			if a, b = branch(a, b), branch(b, a); a != "" && b != "" {
				rivals[a], rivals[b] = true, true
			}
		}
		previous[id] = r
	}
	return rivals
}

// branch returns the highest folder that holds a file and not the other, or "".
func branch(file, other string) string {
	for i := range len(file) {
		if file[i] == '/' && !strings.HasPrefix(other, file[:i+1]) {
			return file[:i]
		}
	}
	return ""
}

func worldOf(file string, rivals map[string]bool) string {
	var world strings.Builder
	parent, end := "", 0
	for step := range strings.SplitSeq(file, "/") {
		end += len(step)
		name, isFolder := environmentIn(step), end < len(file)
		if isFolder && step != "base" && step != "common" && (rivals[file[:end]] || holdsEnvironments(parent)) {
			name = step
		}
		// prod/web-prod.yaml is in the same world as prod/db.yaml.
		if name != "" && !strings.HasSuffix("/"+world.String(), "/"+name+"/") {
			world.WriteString(name + "/")
		}
		parent, end = step, end+len("/")
	}
	return world.String()
}

func holdsEnvironments(folder string) bool {
	return folder == "overlays" || folder == "envs" || folder == "environments" || folder == "clusters"
}

// environmentIn returns the word of a file's or folder's name that names an environment, or "".
func environmentIn(name string) string {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "dev", "development":
			return "dev"
		case "prod", "production", "prd":
			return "prod"
		case "stage", "staging", "stg":
			return "staging"
		case "test", "qa", "uat", "preprod", "sandbox":
			return word
		}
	}
	return ""
}
