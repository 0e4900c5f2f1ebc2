package verify

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"porthole/browserpane"
	"porthole/internal/files"
)

const (
	baselineFormat = 1
	baselineFile   = "baseline.json.gz"
	// tallest is where the picture of a long page is cut.
	tallest = 6000
	// maxPictureBytes bounds a baseline's pictures. Past it, further steps have none.
	maxPictureBytes = 100 << 20
)

// A Baseline is what an app did at one moment.
type Baseline struct {
	Format int       `json:"format"`
	Taken  time.Time `json:"taken"`
	// Files and Data are the caller's fingerprints of the project and of its data at that moment.
	Files string `json:"files"`
	Data  string `json:"data,omitempty"`
	// Sources are its digests of each file, and Calls the files in which each flow ran a function. They are for coverage.
	Sources map[string]string   `json:"sources,omitempty"`
	Calls   map[string][]string `json:"calls,omitempty"`

	// SignIn is the way to the pages behind a sign-in. SignIns is a digest of the ways that it was chosen from.
	SignIn  []Step `json:"signIn,omitempty"`
	SignIns string `json:"signIns,omitempty"`

	Records []Record  `json:"records"`
	Skipped []Skipped `json:"skipped,omitempty"`
	// Partial is set until every flow and linked page has been walked once.
	Partial bool `json:"partial,omitempty"`
	// Accepted holds the keys of the broken findings that the person has accepted.
	Accepted []string `json:"accepted,omitempty"`
	// Standing holds, by their keys, the messages of the broken findings that the last comparison made.
	Standing map[string]string `json:"standing,omitempty"`
	// Served holds the checksums of the app's scripts, styles, fonts and pictures.
	Served map[uint32]bool `json:"served,omitempty"`

	pictures pictures
}

// The reasons for which there is no baseline.
var (
	ErrNoBaseline = errors.New("there is no baseline")
	ErrDamaged    = errors.New("the baseline is damaged")
)

// Load reads the baseline in a folder.
func Load(dir string) (*Baseline, error) {
	packed, err := os.ReadFile(filepath.Join(dir, baselineFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoBaseline
	} else if err != nil {
		return nil, err
	}
	b := &Baseline{pictures: pictures{dir: dir}}
	var data []byte
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		data, err = io.ReadAll(unpacked) // to its end, where the checksum is
	}
	if err != nil || json.Unmarshal(data, b) != nil || b.Format != baselineFormat ||
		slices.ContainsFunc(b.Records, func(r Record) bool { return len(r.Walks) == 0 }) {
		return nil, ErrDamaged
	}
	return b, nil
}

// Save replaces the baseline in a folder. A kill leaves the old one or the new one.
func (b *Baseline) Save(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	defer files.LockFolder(dir)()
	used := map[string]bool{baselineFile: true}
	var err error
	each(b.Records, func(_ Flow, o *Observation) {
		used[o.Picture] = true
		if picture := b.pictures.fresh[o.Picture]; picture != nil && err == nil {
			err = os.WriteFile(filepath.Join(dir, o.Picture), picture, 0o600)
		}
	})
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if err = errors.Join(err, json.NewEncoder(packer).Encode(b), packer.Close()); err == nil {
		err = files.WritePrivate(filepath.Join(dir, baselineFile), packed.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot save the baseline: %w", err)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !used[entry.Name()] {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// Flow returns the flow with an id, as a replay would need it: after its sign-in.
func (b *Baseline) Flow(id string) (Flow, bool) {
	i := slices.IndexFunc(b.Records, func(r Record) bool { return r.Flow.ID == id })
	if i < 0 {
		return Flow{}, false
	}
	flow := b.Records[i].Flow
	if flow.SignedIn {
		flow.Steps = slices.Concat(b.SignIn, flow.Steps)
	}
	return flow, true
}

// pictures are PNGs by name: those that were saved in dir, and those taken since.
type pictures struct {
	dir   string
	fresh map[string][]byte
	size  int
}

func (p *pictures) get(name string) []byte {
	if picture := p.fresh[name]; picture != nil || name == "" || p.dir == "" {
		return picture
	}
	picture, _ := os.ReadFile(filepath.Join(p.dir, filepath.Base(name))) // a finding does without
	return picture
}

// picture takes one of the whole page, and returns its name or "".
func (o *observer) picture(ctx context.Context) string {
	p := &o.baseline.pictures
	if p.size > maxPictureBytes {
		return ""
	}
	shot, err := o.page.Screenshot(ctx, browserpane.ScreenshotOptions{Full: true})
	if err != nil {
		return ""
	}
	name := fmt.Sprintf("%.10x.png", sha256.Sum256(shot.Pix))
	if p.fresh[name] == nil {
		var data bytes.Buffer
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, shot.SubImage(image.Rect(0, 0, shot.Rect.Dx(), tallest)))
		if p.fresh == nil {
			p.fresh = map[string][]byte{}
		}
		p.fresh[name], p.size = data.Bytes(), p.size+data.Len()
	}
	return name
}
