package journeys

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"porthole/browserpane"
)

// UploadPath gives the path by which an upload step can name a file, if it can.
func UploadPath(projectDir, file string) (inside string, ok bool) {
	paths, err := uploadPaths(projectDir, []string{file})
	root, rootErr := filepath.EvalSymlinks(projectDir)
	if err != nil || rootErr != nil {
		return "", false
	}
	inside, err = filepath.Rel(root, paths[0])
	return inside, err == nil
}

// uploadPaths resolves the files and folders of an upload step. A page's server receives them, so they must be the project's own
// once links are followed, and none of the dotfiles in which projects keep their secrets.
func uploadPaths(projectDir string, files []string) ([]string, error) {
	refuse := func(file, why string) error {
		return &browserpane.RefusedError{
			Reason: fmt.Sprintf("cannot upload %s: %s", browserpane.Quote(file), why),
			Advice: "name a file inside the project whose path has no part that starts with a dot",
		}
	}
	var paths []string
	for _, file := range files {
		if projectDir == "" {
			return nil, refuse(file, "there is no project")
		}
		root, err := filepath.Abs(projectDir)
		if err == nil {
			root, err = filepath.EvalSymlinks(root)
		}
		if err != nil {
			return nil, err
		}
		path := file
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return nil, refuse(file, "there is no such file in the project")
		}
		inside, err := filepath.Rel(root, path)
		if err != nil || !filepath.IsLocal(inside) {
			return nil, refuse(file, "it is outside the project")
		}
		if strings.Contains("/"+inside, "/.") || strings.HasPrefix(filepath.Base(file), ".") {
			return nil, refuse(file, "it is a dotfile, or in a dot folder")
		}
		err = filepath.WalkDir(path, func(at string, entry fs.DirEntry, err error) error {
			name, _ := filepath.Rel(root, at)
			switch {
			case err != nil:
				return refuse(file, err.Error())
			case at == root, strings.HasPrefix(entry.Name(), "."):
				return refuse(name, "it is a dotfile, or in a dot folder")
			case !entry.IsDir() && !entry.Type().IsRegular():
				return refuse(name, "it is not a plain file")
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
