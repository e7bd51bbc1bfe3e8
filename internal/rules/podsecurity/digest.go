package podsecurity

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/manifest"
)

// A Digest is the JSON of those parts of a pod that the standards are about. It is empty if one of
// them is a placeholder or faulty, since no verdict could then be trusted.
type Digest string

// NewDigest reduces a defaulted pod.
func NewDigest(pod core.PodTemplateSpec) Digest {
	w := digester{json: make([]byte, 0, 512)}
	w.object(pod.Raw(), func(part *manifest.Node) {
		switch part.Key {
		case "metadata":
			w.entryObject(part, w.annotations)
		case "spec":
			w.entryObject(part, w.specField)
		}
	})
	if w.doubtful {
		return ""
	}
	return Digest(w.json)
}

func (d Digest) pod() (*corev1.Pod, bool) {
	pod := &corev1.Pod{}
	return pod, d != "" && json.Unmarshal([]byte(d), pod) == nil
}

// A digester writes JSON, and leaves out each entry for which nothing is written.
type digester struct {
	json     []byte
	doubtful bool
}

func (w *digester) separate() {
	if last := w.json[len(w.json)-1]; last != '{' && last != '[' {
		w.json = append(w.json, ',')
	}
}

func (w *digester) key(entry *manifest.Node) {
	w.separate()
	key := manifest.Node{Kind: manifest.String, Text: entry.Key}
	w.json = append(key.AppendJSON(w.json), ':')
}

func (w *digester) object(n *manifest.Node, pick func(entry *manifest.Node)) {
	w.doubtful = w.doubtful || n.Is(manifest.Unknown|manifest.Faulty)
	w.json = append(w.json, '{')
	for _, entry := range n.Entries() {
		if entry.IsSet() && !entry.Is(manifest.Stray) {
			pick(entry)
		}
	}
	w.json = append(w.json, '}')
}

func (w *digester) entryObject(entry *manifest.Node, pick func(entry *manifest.Node)) {
	w.key(entry)
	w.object(entry, pick)
}

func (w *digester) entryList(entry *manifest.Node, pick func(entry *manifest.Node)) {
	w.key(entry)
	w.json = append(w.json, '[')
	for _, item := range entry.Items() {
		w.separate()
		w.object(item, pick)
	}
	w.json = append(w.json, ']')
}

func (w *digester) whole(entry *manifest.Node) {
	// A name only labels a finding.
	w.doubtful = w.doubtful || (entry.Key != "name" && !view.Of(entry).IsKnown())
	w.key(entry)
	w.json = entry.AppendJSON(w.json)
}

func (w *digester) annotations(entry *manifest.Node) {
	if entry.Key == "annotations" {
		w.entryObject(entry, func(annotation *manifest.Node) {
			if strings.Contains(annotation.Key, ".security.") {
				w.whole(annotation)
			}
		})
	}
}

func (w *digester) specField(entry *manifest.Node) {
	switch entry.Key {
	case "hostNetwork", "hostPID", "hostIPC", "hostUsers", "os", "securityContext":
		w.whole(entry)
	case "initContainers", "containers":
		w.entryList(entry, w.containerField)
	case "volumes":
		w.entryList(entry, func(field *manifest.Node) {
			if field.Key == "name" {
				w.whole(field)
			} else {
				w.entryObject(field, func(*manifest.Node) {}) // only the type counts
			}
		})
	}
}

func (w *digester) containerField(entry *manifest.Node) {
	switch entry.Key {
	case "name", "securityContext":
		w.whole(entry)
	case "ports":
		w.entryList(entry, func(field *manifest.Node) {
			if field.Key == "hostPort" {
				w.whole(field)
			}
		})
	case "livenessProbe", "readinessProbe", "startupProbe":
		w.handler(entry)
	case "lifecycle":
		w.entryObject(entry, w.handler)
	}
}

// handler keeps a probe or a hook that names a host.
func (w *digester) handler(entry *manifest.Node) {
	if entry.Dig("httpGet", "host").IsSet() || entry.Dig("tcpSocket", "host").IsSet() {
		w.whole(entry)
	}
}
