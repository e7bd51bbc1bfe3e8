// Package discover finds the files that a run reads, and the repository that they belong to.
package discover

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A Disk is where files are read from. It takes the system's own paths.
type Disk interface {
	// Open opens a regular file, and OpenPipe anything else that can be read.
	Open(path string) (fs.File, error)
	OpenPipe(path string) (fs.File, error)
	ReadFile(path string) ([]byte, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Stat(path string) (fs.FileInfo, error)
	// Resolve returns the one path by which a file is known, whatever links lead to it.
	Resolve(path string) (string, error)
}

// NewDisk returns a disk over a file system or, if that is nil, over the operating system's.
func NewDisk(fsys fs.FS) Disk {
	if fsys == nil {
		return osDisk{}
	}
	return fsDisk{fsys}
}

type osDisk struct{}

// Open passes a flag that means nothing to a regular file, but spares the runtime four system calls on it.
func (osDisk) Open(path string) (fs.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (osDisk) OpenPipe(path string) (fs.File, error)      { return os.Open(path) }
func (osDisk) ReadFile(path string) ([]byte, error)       { return os.ReadFile(path) }
func (osDisk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (osDisk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }

func (osDisk) Resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	// The working folder may itself be reached through a link, and ".." starts from its real place.
	cwd, err := os.Getwd()
	if err == nil {
		cwd, err = filepath.EvalSymlinks(cwd)
	}
	if err != nil {
		return "", err
	}
	if os.IsPathSeparator(resolved[0]) || filepath.VolumeName(resolved) != "" {
		return filepath.Abs(resolved) // on Windows, a path that is relative to a drive
	}
	return filepath.Join(cwd, resolved), nil
}

type fsDisk struct{ fsys fs.FS }

func slashed(path string) string { return filepath.ToSlash(filepath.Clean(path)) }

func (d fsDisk) Open(path string) (fs.File, error)          { return d.fsys.Open(slashed(path)) }
func (d fsDisk) OpenPipe(path string) (fs.File, error)      { return d.Open(path) }
func (d fsDisk) ReadFile(path string) ([]byte, error)       { return fs.ReadFile(d.fsys, slashed(path)) }
func (d fsDisk) ReadDir(path string) ([]fs.DirEntry, error) { return fs.ReadDir(d.fsys, slashed(path)) }
func (d fsDisk) Stat(path string) (fs.FileInfo, error)      { return fs.Stat(d.fsys, slashed(path)) }
func (d fsDisk) Resolve(path string) (string, error)        { return filepath.Clean(path), nil }

// Inside returns path relative to dir, and whether it lies there. Both are resolved paths.
func Inside(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}
