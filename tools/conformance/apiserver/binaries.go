package apiserver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kconv/kconv/pkg/apis"
)

// Binaries names the programs to run. An empty name means conda-forge's build.
type Binaries struct{ APIServer, Etcd string }

// Complete installs conda-forge's build of each program that is not named, once, in the user's cache folder.
func (b Binaries) Complete(ctx context.Context, release apis.Release) (_ Binaries, err error) {
	if b.Etcd == "" {
		if b.Etcd, err = installed(ctx, "etcd", "etcd", "etcd"); err != nil {
			return b, err
		}
	}
	if b.APIServer == "" {
		b.APIServer, err = installed(ctx, release.String(), "kubernetes-server="+release.String(), "kube-apiserver")
	}
	return b, err
}

func installed(ctx context.Context, folder, spec, program string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "kconv-conformance", folder)
	path := filepath.Join(prefix, "bin", program)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	install := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec)
	install.Stdout, install.Stderr = os.Stderr, os.Stderr
	if err := install.Run(); err != nil {
		return "", fmt.Errorf("installing %s (or name a binary with -%s): %w", spec, program, err)
	}
	return path, nil
}
