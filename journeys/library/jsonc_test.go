package library_test

import (
	"testing"

	"porthole/journeys/journeytest"
	"porthole/journeys/library"
)

func TestAJSONCJourneyIsFoundAndSavedInPlace(t *testing.T) {
	t.Parallel()
	p := journeytest.NewProject(t)
	written := p.File(library.JourneysDir+"/cart.jsonc", `{"steps": [{"action": "back"}]} // to the list`)
	if found, err := p.Find("cart"); err != nil || found.Err != nil || found.File != written.File {
		t.Errorf("found %+v, %v", found, err)
	}
	if file := p.FileFor(library.JourneysDir, "Cart"); file != written.File {
		t.Errorf("it would be saved to %s", file)
	}
}
