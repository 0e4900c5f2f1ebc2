package webkit

import "testing"

func TestOnlyALocaleThatWebKitMisreadsIsOverridden(t *testing.T) {
	t.Parallel()
	for locale, want := range map[string]string{
		"": "en-US", "C": "en-US", "C.UTF-8": "en-US", "C.utf8": "en-US", "POSIX": "en-US", "UTF-8": "en-US", "german": "en-US",
		"de_DE@euro": "de-DE", "sr_RS@latin": "sr-RS", "ast_ES@x": "ast-ES",
		"de_DE": "", "de_DE.UTF-8": "", "ca_ES.UTF-8@valencia": "", "eo": "",
	} {
		if got := languageFor(locale); got != want {
			t.Errorf("%q gives %q, want %q", locale, got, want)
		}
	}
}
