package browserpane

import (
	"context"
	"encoding/base64"
	"errors"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"porthole/browserpane/inpage"
)

// MaxDropped bounds the files of one drop or folder, in bytes, since they reach the page as text.
const MaxDropped = 32 << 20

// Upload gives files or a folder to a file input, to the chooser that a target opens, or else drops them on the target.
// The caller vouches for the paths.
func (pg *Page) Upload(ctx context.Context, target Target, paths []string) (Effect, error) {
	files, err := filesUnder(paths)
	if err != nil {
		return Effect{}, err
	}
	return pg.do(ctx, func(a *action) error {
		var f field
		isFolder, offeredFolder := len(paths) == 1 && !slices.Equal(paths, files), false
		offer := func(paths []string) { a.pane.rearrange(func() { a.tab.uploads = paths }) }
		defer offer(nil)
		err := a.retry(func() (err error) {
			if f, err = asField(a.one(target, inpage.ForUpload)); err != nil {
				return err
			}
			switch {
			case f.Folder && !isFolder:
				return refused("it takes one folder")
			case f.Kind == "file" && !f.Folder && !f.Multiple && len(files) > 1:
				return refused("it takes one file, not %d", len(files))
			}
			offer(files)
			if isFolder && (f.Folder || f.Kind != "file") {
				contents, err := readUploads(files, func(path string) string { return strings.TrimPrefix(path, filepath.Dir(paths[0])+"/") })
				if err == nil {
					_, err = f.script().OfferFolder(contents)
				}
				if err != nil {
					return err
				}
				offeredFolder = true
			}
			if f.Kind != "file" || f.Visible {
				return a.click(f.Element, nil, ClickOptions{}, true)
			}
			a.resolved(f.Element)
			a.beginInput()
			return f.script().ChooseFiles(f.handle)
		})
		if err == nil && (f.Kind != "file" || f.Folder) {
			err = a.settle(f.path, 1)
		}
		if offeredFolder {
			if given, _ := f.script().OfferFolder(nil); given {
				a.effect.Changed = true
				return err
			}
		}
		if err != nil {
			return err
		}
		taken := func() bool { return a.tab.uploads == nil }
		if f.Kind != "file" && !locked(a.pane, taken) {
			if dropped, err := a.dropFiles(f, files); err != nil || dropped {
				return err
			}
		}
		if asked, err := a.wait(time.Until(a.deadline), taken); err != nil {
			return err
		} else if !asked {
			return &RefusedError{Reason: "it asked for no file when it was clicked, and took none that was dropped on it", Advice: "name the file input, its button or the drop zone"}
		}
		a.effect.Changed = true
		if err := f.script().FilesChosen(a.timeout.Milliseconds()); err != nil && !isGone(err) {
			return err
		}
		return a.settle(f.path, 0)
	})
}

// filesUnder puts the files of each folder in its place.
func filesUnder(paths []string) (files []string, err error) {
	for _, root := range paths {
		err = errors.Join(err, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files = append(files, path)
			}
			return err
		}))
	}
	if err == nil && len(files) == 0 {
		err = refused("the folder has no files")
	}
	return files, err
}

func readUploads(paths []string, nameOf func(path string) string) (files []inpage.Upload, _ error) {
	room := int64(MaxDropped)
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if room -= info.Size(); room < 0 {
			return nil, &RefusedError{Reason: "a drop or a folder can have at most 32 MB", Advice: "give larger files to a file input, by their names"}
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		kind, _, _ := mime.ParseMediaType(mime.TypeByExtension(filepath.Ext(path))) // an unknown type is empty, as in a browser
		files = append(files, inpage.Upload{Name: nameOf(path), Type: kind, Data: base64.StdEncoding.EncodeToString(data)})
	}
	return files, nil
}

func (a *action) dropFiles(f field, paths []string) (dropped bool, err error) {
	files, err := readUploads(paths, filepath.Base)
	if err != nil {
		return false, err
	}
	a.beginInput()
	a.effect.Changed, a.since = false, a.Seq()
	accepted, err := f.script().DropFiles(f.handle, files)
	if _, dialog := errors.AsType[*DialogError](err); dialog {
		return true, a.settle(f.path, 0)
	}
	if err != nil || !accepted {
		return false, err
	}
	if err = a.settle(f.path, 2); err == nil && !a.effect.Changed {
		// Many pages accept a drop anywhere, only to keep the browser from opening the file.
		a.effect.Warning = "the files were dropped on it, but the page has not changed"
	}
	return true, err
}
