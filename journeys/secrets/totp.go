package secrets

import (
	"errors"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// The library's own errors could quote the seed.
var errBadSeed = errors.New("it is neither a base32 TOTP key nor an otpauth://totp address")

// Code returns the TOTP code at a time. The seed is a base32 key, as sites show it, or an otpauth:// address.
func Code(seed string, at time.Time) (string, error) {
	options := totp.ValidateOpts{Digits: otp.DigitsSix}
	if seed = strings.TrimSpace(seed); strings.HasPrefix(seed, "otpauth://") {
		key, err := otp.NewKeyFromURL(seed)
		if err != nil || key.Type() != "totp" {
			return "", errBadSeed
		}
		seed = key.Secret()
		options = totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}
	}
	seed = strings.NewReplacer(" ", "", "-", "").Replace(seed)
	code, err := totp.GenerateCodeCustom(seed, at, options)
	if err != nil || seed == "" {
		return "", errBadSeed
	}
	return code, nil
}
