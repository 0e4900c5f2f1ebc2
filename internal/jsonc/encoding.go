package jsonc

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// toText turns a file's bytes into UTF-8 with \n line ends.
func toText(file string, data []byte) (string, error) {
	if wide := wideEncoding(data); wide != nil {
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
			return "", Errorf(file, 0, "the file is damaged UTF-16 or UTF-32; save it as UTF-8")
		}
		data = decoded
	}
	text := lineEnds.Replace(strings.TrimLeft(string(data), "\ufeff"))
	if !utf8.ValidString(text) {
		// Guessing a legacy code page could silently change what a check expects.
		for i, line := range strings.Split(text, "\n") {
			if !utf8.ValidString(line) {
				return "", Errorf(file, i+1, "this line is not valid UTF-8; save the file as UTF-8")
			}
		}
	}
	return text, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by their mark, or by the zero bytes of the first, ASCII, character.
func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case len(data) < 2:
		return nil
	case bytes.HasPrefix(data, []byte{0xff, 0xfe, 0, 0}):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0, 0, 0xfe, 0xff}):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
