//go:build unix

// Command benchmark times kconv beside its peers, pair by pair, and prints a Markdown table.
// docs/performance.md describes the inputs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A workload is one job, as kconv and as its peer are told to do it.
type workload struct {
	name        string
	kconv, peer []string
	// repeat multiplies the runs of a job that is too short to time well.
	repeat int
}

// A sample is the cost of one run.
type sample struct {
	wall   time.Duration
	peakMB int64
}

func main() {
	log.SetFlags(0)
	kconv := flag.String("kconv", "kconv", "kconv's binary")
	kubeconform := flag.String("kubeconform", "kubeconform", "kubeconform's binary")
	converter := flag.String("kubectl-convert", "kubectl-convert", "kubectl-convert's binary")
	schemas := flag.String("schemas", "", "local folder of kubeconform's schemas for 1.34.3")
	inputs := flag.String("workloads", "", "folder that holds one.yaml, hook/, tree/, stream.yaml and legacy/")
	runs := flag.Int("runs", 5, "timed runs of each command")
	only := flag.String("only", "", "time only the workloads whose name holds this text")
	flag.Parse()
	if info, err := os.Stat(*schemas); err != nil || !info.IsDir() || *inputs == "" || *runs < 1 {
		log.Fatal("benchmark: -schemas and -workloads must name local folders; see -help")
	}

	lint := func(name, input string, repeat int, extra ...string) workload {
		path := filepath.Join(*inputs, input)
		return workload{
			name, slices.Concat([]string{*kconv, "lint", "--kubernetes-version", "1.34"}, extra, []string{path}),
			[]string{*kubeconform, "-strict", "-ignore-missing-schemas", "-kubernetes-version", "1.34.3", "-schema-location", *schemas, path},
			repeat,
		}
	}
	legacy := filepath.Join(*inputs, "legacy")
	workloads := []workload{
		lint("lint one file", "one.yaml", 8),
		lint("lint 10 files", "hook", 8),
		lint("lint 10,000 files", "tree", 1),
		lint("lint a 50 MB stream", "stream.yaml", 1),
		{"convert 5,000 files", []string{*kconv, "convert", "--kubernetes-version", "1.34", legacy}, []string{*converter, "--local", "-R", "-f", legacy}, 1},
		lint("lint 10,000 files, every pack on", "tree", 1, "--enable", "references,security,reliability,pod-security-baseline,pod-security-restricted"),
	}

	fmt.Println("| Workload | Peer | Peer's time | kconv's time | Faster by | Peer's memory | kconv's memory |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|")
	for _, w := range workloads {
		if strings.Contains(w.name, *only) {
			if err := w.compare(*runs); err != nil {
				log.Fatalf("benchmark: %s: %v", w.name, err)
			}
		}
	}
}

// compare runs the two commands in turn, so that a busy moment slows both, and prints their row.
func (w workload) compare(runs int) error {
	var ours, theirs []sample
	for run := range runs*w.repeat + 1 {
		peer, peerErr := measure(w.peer)
		kconv, kconvErr := measure(w.kconv)
		if err := errors.Join(peerErr, kconvErr); err != nil {
			return err
		}
		if run > 0 { // the first warms the file cache
			ours, theirs = append(ours, kconv), append(theirs, peer)
		}
	}
	kconv, peer := summarise(ours), summarise(theirs)
	fmt.Printf("| %s | %s | %d ms | %d ms | %.1fx | %d MB | %d MB |\n", w.name, filepath.Base(w.peer[0]),
		peer.wall.Milliseconds(), kconv.wall.Milliseconds(), float64(peer.wall)/float64(kconv.wall), peer.peakMB, kconv.peakMB)
	return nil
}

func measure(command []string) (sample, error) {
	cmd := exec.Command(command[0], command[1:]...)
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	// All three tools exit with 1 when they have findings.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return sample{}, fmt.Errorf("%s: %w", command[0], err)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{wall, peak / 1e6}, nil
}

// summarise returns the median time and the highest memory.
func summarise(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return int(a.wall - b.wall) })
	summary := samples[len(samples)/2]
	for _, s := range samples {
		summary.peakMB = max(summary.peakMB, s.peakMB)
	}
	return summary
}
