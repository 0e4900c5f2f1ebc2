//go:build soak

package soak

import (
	"strings"
	"testing"

	"porthole/e2e/shoptest"
	"porthole/journeys/replay"
)

func edit(file, old, replacement string) shoptest.Edit {
	return shoptest.Edit{File: file, Old: old, New: replacement}
}

// Each breakage must fail its journey at the step that it spoils, or a shop that did not start would count.
var breakages = []struct {
	name    string
	edit    shoptest.Edit
	journey string
	step    int
}{
	{"a smaller discount", shoptest.BreakDiscount, checkout, 6},
	{"a right total that turns wrong", edit("src/Cart.tsx", `setCode("");`, `setCode(""); setTimeout(() => onChange(basket), 80);`), checkout, 6},
	{"a total with a digit more", edit("src/Cart.tsx", "{dollars(basket.total)}", "{dollars(basket.total)}5"), checkout, 6},
	{"a total that cannot be seen", edit("src/Cart.tsx", `data-testid="total"`, `data-testid="total" style={{ opacity: 0 }}`), checkout, 6},
	{"a coupon that is unknown", edit("api/coupon.go", `"SUMMER"`, `"WINTER"`), checkout, 6},
	{"a field that drops what is typed", edit("src/Cart.tsx", "setCode(event.target.value)", "void event"), checkout, 4},
	{"a button that adds the wrong tea", edit("src/App.tsx", "api.add(tea.id)", "api.add(tea.id + 1)"), checkout, 6},
	{"a clear sheet over the page", edit("src/App.tsx", "</main>", `<div style={{ position: "fixed", inset: 0, zIndex: 9 }} /></main>`), checkout, 2},
	{"a search that finds nothing", shoptest.BreakSearch, search, 3},
	{"a search that finds everything", edit("api/search.go", "WHERE instr(", "WHERE 1 OR instr("), search, 3},
	{"12 results for 2", edit("src/Catalog.tsx", "`${teas.length} ", "`1${teas.length} "), search, 3},
	{"a result that is counted and not shown", edit("src/Catalog.tsx", "teas?.map(", "teas?.slice(0, -1).map("), search, 4},
	{"a page that throws as it starts", edit("src/Catalog.tsx", "export function Catalog(", "null.boom;\nexport function Catalog("), search, 1},
	{"a right password refused", edit("api/account.go", ") != 1 {", ") == 1 {"), pay, 5},
	{"Anna for Ann", edit("api/account.go", "SELECT name, email", "SELECT name || 'a', email"), pay, 5},
	{"a disabled button", edit("src/Cart.tsx", "disabled={disabled}", "disabled"), pay, 7},
	{"a button that does nothing", edit("src/Cart.tsx", "onClick={onPay}", "onClick={() => {}}"), pay, 8},
	{"two buttons of one name", edit("src/Cart.tsx", "    </section>", `<PayButton disabled={false} onPay={() => {}} /></section>`), pay, 7},
	{"a 500 from the checkout", shoptest.BreakCheckout, pay, 7},
	{"an exception behind a right page", edit("src/App.tsx", `navigate("/thanks");`, `navigate("/thanks"); setTimeout(() => null.boom, 50);`), pay, 7},
}

func TestNoFalsePass(t *testing.T) {
	shop := shoptest.StartDev(t)
	// A restart leaves no doubt that Vite has seen the edits.
	change := func(edits ...shoptest.Edit) {
		shop.Stop()
		shop.Apply(edits...)
		shop.Start()
	}
	wantWhole := func() {
		for _, result := range run(t, shop, "webkit", shopJourneys...) {
			if result.Status != replay.Passed {
				t.Fatal("on the whole shop: ", result.Text())
			}
		}
	}
	wantWhole()
	tried, caught := breakages[:min(*breakageCount, len(breakages))], 0
	for _, breakage := range tried {
		whole := shop.Edited(edit(breakage.edit.File, "", ""))
		broken := shop.Edited(breakage.edit)
		change(edit(breakage.edit.File, whole, broken))
		result := run(t, shop, "webkit", breakage.journey)[0]
		if result.Status == replay.Failed && result.Failure.Step == breakage.step {
			caught++
			line, _, _ := strings.Cut(result.Failure.Message, "\n")
			t.Logf("%s: %s", breakage.name, line)
		} else {
			t.Errorf("%s should fail step %d: %s", breakage.name, breakage.step, result.Text())
		}
		shop.Apply(edit(breakage.edit.File, broken, whole))
	}
	change()
	wantWhole()
	t.Logf("%d of %d breakages failed their journey at the right step", caught, len(tried))
}
