// Roles, by HTML-AAM. A box without meaning has the role "".
import { remembered } from "./layout";
import { closest, parentOf } from "./tree";

export const words = (list: string) => new Set(list.split(" "));

export const CONTROLS = words(
  "button link checkbox radio switch textbox searchbox combobox slider spinbutton option menuitem menuitemcheckbox menuitemradio tab treeitem",
);
/** These mark up a run of text. A target can ask for them, but they give a page no structure. */
const OF_TEXT = words("code deletion emphasis insertion mark strong subscript superscript time");
const OTHERS = words(
  "alert alertdialog application article banner blockquote caption cell columnheader comment complementary contentinfo definition dialog directory document feed figure form generic grid gridcell group heading image img list listbox listitem log main marquee math menu menubar meter navigation none note paragraph presentation progressbar radiogroup region row rowgroup rowheader scrollbar search separator status suggestion table tablist tabpanel term timer toolbar tooltip tree treegrid",
);

const table = (pairs: string) => new Map(pairs.split(" ").map((pair) => pair.split(":") as [string, string]));

const BY_TAG = table(
  "address:group article:article blockquote:blockquote button:button caption:caption code:code datalist:listbox dd:definition del:deletion details:group dfn:term dialog:dialog dt:term em:emphasis fieldset:group figure:figure form:form frame:iframe h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading hgroup:group hr:separator html:document iframe:iframe ins:insertion main:main mark:mark math:math menu:list meter:meter nav:navigation ol:list optgroup:group option:option output:status p:paragraph progress:progressbar s:deletion search:search strong:strong sub:subscript summary:button sup:superscript table:table textarea:textbox time:time ul:list",
);
const BY_TYPE = table(
  "button:button checkbox:checkbox file:button hidden: image:button number:spinbutton radio:radio range:slider reset:button search:searchbox submit:button",
);

export function isEditor(element: Element): element is HTMLElement {
  return element.hasAttribute("contenteditable")
    ? (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable
    : element.localName === "body" && document.designMode === "on";
}

export const hasAuthoredName = (element: Element) =>
  element.hasAttribute("aria-labelledby") || !!element.getAttribute("aria-label")?.trim();

const isNamed = (element: Element) => hasAuthoredName(element) || !!element.getAttribute("title")?.trim();

/** What can be focused or is described cannot be presentational. */
const insists = (element: Element) =>
  hasAuthoredName(element) ||
  element.matches("[tabindex], a[href], :is(button, input, select, textarea):enabled, [aria-describedby], [aria-live]");

const SECTIONS = "article, aside, nav, section, [role=article], [role=complementary], [role=navigation], [role=region]";
const inside = (element: Element, selector: string) =>
  closest(parentOf(element), (at) => at.matches(selector)) !== null;

/** The role of the table that an element is part of. */
const tableRoleOf: (element: Element) => string = remembered((element: Element): string => {
  const parent = element.parentElement;
  return !parent ? "table" : parent.localName === "table" ? roleOf(parent) : tableRoleOf(parent);
});

function headerRole(cell: Element): string {
  const scope = cell.getAttribute("scope") ?? "";
  if (/^(row|col)/.test(scope)) return scope.startsWith("row") ? "rowheader" : "columnheader";
  const row = cell.parentElement;
  const hasData = [...(row?.children ?? [])].some((other) => other.localName === "td" && other.textContent.trim());
  return hasData && row?.parentElement?.localName !== "thead" ? "rowheader" : "columnheader";
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "td":
    case "th":
    case "tr":
    case "thead":
    case "tbody":
    case "tfoot": {
      const of = tableRoleOf(element.parentElement?.localName === "tr" ? element.parentElement : element);
      if (!of) return "";
      if (tag === "td") return of.endsWith("grid") ? "gridcell" : "cell";
      return tag === "tr" ? "row" : tag === "th" ? headerRole(element) : "rowgroup";
    }
    case "li":
      return element.parentElement?.matches(":is(ul, ol):is([role=none], [role=presentation])") ? "" : "listitem";
    case "input": {
      const { type, list } = element as HTMLInputElement;
      return list && /^(text|search|email|tel|url)$/.test(type) ? "combobox" : (BY_TYPE.get(type) ?? "textbox");
    }
    case "select":
      return element.hasAttribute("multiple") || (element as HTMLSelectElement).size > 1 ? "listbox" : "combobox";
    case "img":
      return element.getAttribute("alt") === "" && !insists(element) ? "" : "img";
    case "svg":
      return isNamed(element) || element.firstElementChild?.localName === "title" ? "img" : "";
    case "header":
    case "footer":
      return inside(element, `${SECTIONS}, main, [role=main]`) ? "" : tag === "header" ? "banner" : "contentinfo";
    case "aside":
      return inside(element, SECTIONS) && !isNamed(element) ? "" : "complementary";
    case "section":
      return isNamed(element) ? "region" : "";
  }
  return BY_TAG.get(tag) ?? "";
}

const tokensOf = (element: Element) => (element.getAttribute("role") ?? "").toLowerCase().match(/\S+/g) ?? [];
const isKnown = (role: string) =>
  CONTROLS.has(role) || OTHERS.has(role) || OF_TEXT.has(role) || /^(doc|graphics)-/.test(role);

/** roleOf, with the roles of text. */
export function ariaRoleOf(element: Element): string {
  const role = element.hasAttribute("role") ? tokensOf(element).find(isKnown) : undefined;
  if (role === "none" || role === "presentation") return insists(element) ? implicitRole(element) : "";
  if (role) return role === "generic" ? "" : role === "image" ? "img" : role;
  return isEditor(element) ? "textbox" : implicitRole(element);
}

export const roleOf = remembered((element: Element): string => {
  const role = ariaRoleOf(element);
  return OF_TEXT.has(role) && !element.hasAttribute("role") ? "" : role;
});

const BY_TAG_ALONE = table(
  "aside:complementary legend:legend li:listitem section:region tbody:rowgroup td:cell th:columnheader tr:row",
);

/** The role by tag or attribute alone, which stored journeys may name. */
export const looseRoleOf = (element: Element) => tokensOf(element)[0] ?? BY_TAG_ALONE.get(element.localName);

/** The tags that make up most of a large page, with the only roles that they can have by themselves. */
const COMMON = table("a:link button:button div: li:listitem p:paragraph path: span: td:cell,gridcell tr:row");

/** A selector that leaves out most of the elements that cannot have a role, and none that can. */
export function mayHaveRole(role: string): string {
  const others = [...COMMON].filter(([, roles]) => !roles.split(",").includes(role)).map(([tag]) => tag);
  return `:not(${others.join()}), [role], [contenteditable]`;
}
