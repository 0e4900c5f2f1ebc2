package store

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"

	"porthole/internal/files"
)

var pictureExtensions = map[string]string{
	"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp",
}

// PictureDir holds a folder of pictures for each thread.
func (s *Store) PictureDir() string { return filepath.Join(s.dir, "pictures") }

// SavePicture keeps an image until its thread is deleted, and returns its name.
func (s *Store) SavePicture(threadID string, data []byte) (string, error) {
	extension, ok := pictureExtensions[http.DetectContentType(data)]
	if !ok {
		return "", errors.New("not a PNG, JPEG, GIF or WebP image")
	}
	if err := s.db.QueryRow(`SELECT id FROM threads WHERE id = ?`, threadID).Scan(&threadID); err != nil {
		return "", notFound("thread", err)
	}
	name := path.Join(threadID, NewID()+extension)
	file := s.PicturePath(name)
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = files.WritePrivate(file, data)
	}
	if err != nil {
		return "", fmt.Errorf("cannot save the picture: %w", err)
	}
	return name, nil
}

// PicturePath is the file that holds a picture. No name leads outside PictureDir.
func (s *Store) PicturePath(name string) string {
	return filepath.Join(s.PictureDir(), filepath.Clean("/"+name))
}

// ReadPicture returns a saved picture.
func (s *Store) ReadPicture(name string) ([]byte, error) { return os.ReadFile(s.PicturePath(name)) }
