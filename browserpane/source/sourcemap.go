package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sort"
	"strings"
)

// A sourceMap leads from generated code to the files that it was made from. Unlike the lookups in the usual
// libraries, it never falls back on a neighbouring line: a wrong line is worse than none.
type sourceMap struct {
	Version        int      `json:"version"`
	File           string   `json:"file"`
	SourceRoot     string   `json:"sourceRoot"`
	Sources        []string `json:"sources"`
	SourcesContent []string `json:"sourcesContent"`
	Mappings       string   `json:"mappings"`
	Sections       []struct {
		Offset struct{ Line, Column int } `json:"offset"`
		Map    *sourceMap                 `json:"map"`
	} `json:"sections"`

	lines [][]segment
}

// A segment's numbers count from 0. Its source is -1 for code that has no original.
type segment struct{ generatedColumn, source, line, column int }

// An original is one of a map's sources, as the map names it.
type original struct{ name, text string }

func parseMap(data []byte) (*sourceMap, error) {
	var m sourceMap
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &m); err != nil {
		return nil, fmt.Errorf("source map: %w", err)
	}
	if err := m.decode(); err != nil {
		return nil, fmt.Errorf("source map: %w", err)
	}
	return &m, nil
}

func (m *sourceMap) decode() error {
	if m == nil || m.Version != 3 {
		return errors.New("not version 3")
	}
	for _, section := range m.Sections {
		if err := section.Map.decode(); err != nil {
			return err
		}
	}
	var at segment
	for line := range strings.SplitSeq(m.Mappings, ";") {
		var segments []segment
		at.generatedColumn = 0
		for text := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ',' }) {
			deltas, err := decodeVLQ(text)
			if err != nil {
				return err
			}
			at.generatedColumn += deltas[0]
			if len(deltas) < 4 {
				segments = append(segments, segment{generatedColumn: at.generatedColumn, source: -1})
				continue
			}
			at.source, at.line, at.column = at.source+deltas[1], at.line+deltas[2], at.column+deltas[3]
			if at.source < 0 || at.source >= len(m.Sources) || at.line < 0 || at.column < 0 {
				return fmt.Errorf("segment %q points outside the sources", text)
			}
			segments = append(segments, at)
		}
		sort.SliceStable(segments, func(i, j int) bool { return segments[i].generatedColumn < segments[j].generatedColumn })
		m.lines = append(m.lines, segments)
	}
	return nil
}

func decodeVLQ(text string) ([]int, error) {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	const more = 32
	numbers := make([]int, 0, 5)
	value, shift := 0, 0
	for _, char := range text {
		digit := strings.IndexRune(digits, char)
		if digit < 0 || shift > 30 {
			return nil, fmt.Errorf("malformed segment %.20q", text)
		}
		value |= digit % more << shift
		if shift += 5; digit >= more {
			continue
		}
		numbers = append(numbers, value>>1*(1-value&1*2))
		value, shift = 0, 0
	}
	if shift != 0 {
		return nil, fmt.Errorf("malformed segment %.20q", text)
	}
	return numbers, nil
}

// lookup takes and returns lines and columns that count from 1.
func (m *sourceMap) lookup(line, column int) (from original, originalLine, originalColumn int, ok bool) {
	for i := len(m.Sections) - 1; i >= 0; i-- {
		section := m.Sections[i]
		switch inside := line - section.Offset.Line; {
		case inside > 1:
			return section.Map.lookup(inside, column)
		case inside == 1 && column > section.Offset.Column:
			return section.Map.lookup(1, column-section.Offset.Column)
		}
	}
	if line < 1 || line > len(m.lines) {
		return original{}, 0, 0, false
	}
	segments := m.lines[line-1]
	after := sort.Search(len(segments), func(i int) bool { return segments[i].generatedColumn >= column })
	if after == 0 || segments[after-1].source < 0 {
		return original{}, 0, 0, false
	}
	found := segments[after-1]
	return m.original(found.source), found.line + 1, found.column + 1, true
}

func (m *sourceMap) original(index int) original {
	from := original{name: m.Sources[index]}
	if m.SourceRoot != "" {
		from.name = strings.TrimSuffix(m.SourceRoot, "/") + "/" + from.name
	}
	if index < len(m.SourcesContent) {
		from.text = m.SourcesContent[index]
	}
	return from
}

// only returns the source of a map that has just one, as a module of an unbundled dev server does.
func (m *sourceMap) only() (original, bool) {
	if len(m.Sources) != 1 {
		return original{}, false
	}
	return m.original(0), true
}
