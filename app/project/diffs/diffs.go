// Package diffs reads what git diff prints, file by file.
package diffs

import (
	"errors"
	"strings"
)

// A Status is what became of a file.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
)

// A File is one file's part of a diff.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"oldPath,omitempty"`
	Status  Status `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Note says what the hunks cannot: "Binary file", "Made executable".
	Note string `json:"note,omitempty"`
	// Hunks is a unified diff without its header.
	Hunks string `json:"hunks,omitempty"`
}

// Paths returns the file's path, and the one that it had if it was renamed.
func (f File) Paths() []string {
	if f.OldPath == "" {
		return []string{f.Path}
	}
	return []string{f.Path, f.OldPath}
}

// How much is shown of one file, and of all together.
const (
	mostOfAFile = 2 << 20
	mostOfAll   = 16 << 20
)

// Command returns the arguments with which git prints what [Parse] reads, whatever its settings are.
func Command(compared ...string) []string {
	return append([]string{
		"-c", "core.bigFileThreshold=8m", "-c", "diff.autoRefreshIndex=true", "-c", "diff.suppressBlankEmpty=false",
		"diff", "--raw", "-z", "--patch", "--unified=3", "--find-renames", "--diff-algorithm=histogram",
		"--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short", "--ignore-submodules=dirty",
	}, compared...)
}

var errUnreadable = errors.New("git printed a diff that Porthole cannot read")

const link = "120000"

// Parse reads the output of [Command]: a record for each file, and then their patches in the same order.
func Parse(output string) ([]File, error) {
	records, rest, _ := strings.Cut(output, "\x00\x00")
	patches := strings.Split("\n"+strings.TrimSuffix(rest, "\n"), "\ndiff --git ")[1:]
	var files []File
	room := mostOfAll
	for fields := strings.Split(records, "\x00"); records != "" && len(fields) > 0; {
		record := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		if len(record) != 5 {
			return nil, errUnreadable
		}
		file, names, parts := File{Status: Modified, Note: modeNote(record[0], record[1])}, 1, 1
		switch record[4][0] {
		case 'A':
			file.Status = Added
		case 'D':
			file.Status = Deleted
		case 'R':
			file.Status, names = Renamed, 2
		case 'T':
			parts = 2 // a link that became a file is printed as a deletion and an addition
		}
		if len(fields) <= names || len(patches) < parts {
			return nil, errUnreadable
		}
		if file.Path = fields[names]; names == 2 {
			file.OldPath = fields[1]
		}
		for _, patch := range patches[:parts] {
			file.read(patch)
		}
		if len(file.Hunks) > min(mostOfAFile, room) {
			file.Hunks, file.Note = "", "Too long to show"
		}
		room -= len(file.Hunks)
		files, fields, patches = append(files, file), fields[names+1:], patches[parts:]
	}
	if len(patches) > 0 {
		return nil, errUnreadable
	}
	return files, nil
}

func (f *File) read(patch string) {
	start := strings.Index(patch, "\n@@ ")
	if start < 0 {
		if strings.Contains(patch, "\nBinary files ") {
			f.Note = "Binary or very large file"
		}
		return
	}
	hunks := patch[start:]
	f.Added += strings.Count(hunks, "\n+")
	f.Removed += strings.Count(hunks, "\n-")
	f.Hunks += hunks[1:] + "\n"
}

func modeNote(before, after string) string {
	switch {
	case after == link:
		return "Symbolic link"
	case before == link:
		return "Was a symbolic link"
	case before == "100644" && after == "100755":
		return "Made executable"
	case before == "100755" && after == "100644":
		return "No longer executable"
	}
	return ""
}
