package secrets

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The Keychain takes about 3,000 bytes in an entry, and a saved sign-in can be far more. So a long value is kept in
// parts, on every system, and its own entry only names them.
const (
	partSize   = 1800
	partsEntry = "porthole-parts %s %d"
)

// partsOf returns the keys that an entry names, if any.
func partsOf(key, entry string) (keys []string) {
	var id string
	var count int
	if _, err := fmt.Sscanf(entry, partsEntry, &id, &count); err != nil {
		return nil
	}
	for n := range min(count, 1<<16) {
		keys = append(keys, fmt.Sprint(key, " part ", id, " ", n))
	}
	return keys
}

func (k keyringOf) get(ctx context.Context, key string) (string, bool, error) {
	entry, found, err := k.getEntry(ctx, key)
	parts := partsOf(key, entry)
	if parts == nil {
		return entry, found, err
	}
	var encoded strings.Builder
	for _, part := range parts {
		text, found, err := k.getEntry(ctx, part)
		if !found {
			return "", false, err // without one of its parts, it is not there
		}
		encoded.WriteString(text)
	}
	value, err := base64.StdEncoding.DecodeString(encoded.String())
	return string(value), err == nil, err
}

// set writes the entry last, so that a failure leaves the old value whole.
func (k keyringOf) set(ctx context.Context, key, value string) error {
	old, _, err := k.getEntry(ctx, key)
	if err != nil {
		return err
	}
	entry := value
	if len(value) > partSize || partsOf(key, value) != nil {
		texts := slices.Collect(slices.Chunk([]byte(base64.StdEncoding.EncodeToString([]byte(value))), partSize))
		entry = fmt.Sprintf(partsEntry, rand.Text(), len(texts))
		for n, part := range partsOf(key, entry) {
			if err = k.setEntry(ctx, part, string(texts[n])); err != nil {
				break
			}
		}
	}
	if err == nil {
		err = k.setEntry(ctx, key, entry)
	}
	if err != nil {
		old = entry
	}
	_ = k.deleteEntries(ctx, partsOf(key, old)) // nothing names them any more
	return err
}

func (k keyringOf) delete(ctx context.Context, key string) error {
	entry, _, err := k.getEntry(ctx, key)
	if err != nil && !errors.Is(err, errNoBus) {
		return err
	}
	return k.deleteEntries(ctx, append(partsOf(key, entry), key))
}

func (k keyringOf) deleteEntries(ctx context.Context, keys []string) error {
	for _, key := range keys {
		if err := k.deleteEntry(ctx, key); err != nil {
			return err
		}
	}
	return nil
}
