package apiserver

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/cases"
)

func TestAskReadsTheVerdict(t *testing.T) {
	tests := []struct {
		name, body string
		code       int
		want       cases.Verdict
	}{
		{"created", `{}`, 201, cases.Accepted},
		{"invalid", `{"details":{"causes":[{"field":"spec.ports","message":"Required value"}]}}`, 422, cases.Rejected},
		{"undecodable", `{"reason":"BadRequest","message":"unknown field"}`, 400, cases.Rejected},
		{"name taken", `{"reason":"AlreadyExists"}`, 409, cases.Accepted},
		{"address outside this cluster's range", `{"details":{"causes":[{"message":"failed to allocate IP 192.0.2.1"}]}}`, 422, cases.Undecided},
		{"server fault", `{"reason":"InternalError"}`, 500, cases.Undecided},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if want := "/api/v1/namespaces/default/services?dryRun=All&fieldValidation=Strict"; r.RequestURI != want {
					t.Errorf("asked for %s, want %s", r.RequestURI, want)
				}
				w.Header().Set("Warning", `299 - "look out"`)
				w.WriteHeader(test.code)
				_, _ = w.Write([]byte(test.body))
			}))
			defer server.Close()
			client, err := NewClient(server.URL, "token")
			if err != nil {
				t.Fatal(err)
			}
			answer, err := client.Ask(t.Context(), Resource{apis.GVK{Version: "v1", Kind: "Service"}, "services", true}, manifest.NewMap())
			if err != nil || answer.Verdict != test.want {
				t.Errorf("got %s, %v; want %s", answer.Verdict, err, test.want)
			}
			if test.code == 201 && !slices.Equal(answer.Warnings, []string{"look out"}) {
				t.Errorf("warnings: %q", answer.Warnings)
			}
		})
	}
}

func TestOnlyLoopbackIsAccepted(t *testing.T) {
	// Making a client opens no connection.
	if _, err := NewClient("https://cluster.invalid", "token"); err == nil {
		t.Error("a server elsewhere was accepted")
	}
}
