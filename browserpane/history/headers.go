package history

import (
	"net/http"
	"strings"
)

// A packedHeader holds a header in a fraction of a map's memory, a line for each value. It is empty for no header at all.
type packedHeader string

func pack(header http.Header) packedHeader {
	parts := []string{"\n"}
	for name, values := range header {
		for _, value := range values {
			parts = append(parts, name, ":", value, "\n")
		}
	}
	return packedHeader(strings.Join(parts, ""))
}

func (packed packedHeader) unpack() http.Header {
	if packed == "" {
		return nil
	}
	header := http.Header{}
	for line := range strings.SplitSeq(string(packed), "\n") {
		if name, value, ok := strings.Cut(line, ":"); ok {
			header[name] = append(header[name], value)
		}
	}
	return header
}
