package inpage

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/jsonc"
)

// roles are those of WAI-ARIA that a target can match, and "iframe". No element has generic, none or presentation.
var roles = strings.Fields(`alert alertdialog application article banner blockquote button caption cell checkbox
	columnheader combobox comment complementary contentinfo definition dialog directory document feed figure form grid
	gridcell group heading iframe image img link list listbox listitem log main marquee math menu menubar menuitem
	menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar radio radiogroup region row
	rowgroup rowheader scrollbar search searchbox separator slider spinbutton status suggestion switch tab table
	tablist tabpanel term code deletion emphasis insertion mark strong subscript superscript time
	 textbox timer toolbar tooltip tree treegrid treeitem`)

// UnknownRole describes a role that is misspelt or made up, or returns "". A page may still use such a role.
func (t Target) UnknownRole() string {
	role := strings.ToLower(strings.TrimSpace(t.Role))
	if role == "" || slices.Contains(roles, role) || strings.HasPrefix(role, "doc-") || strings.HasPrefix(role, "graphics-") {
		return ""
	}
	return fmt.Sprintf("unknown role %q (%s)", t.Role, strings.TrimPrefix(jsonc.Suggest(role, roles), "; "))
}
