// What the page's style sheets could do that computed styles do not show yet.
import { remembered } from "./layout";

export interface HoverRule {
  selector: string;
  style: CSSStyleDeclaration;
}

interface Findings {
  hovers: HoverRule[];
  /** Some rule may put text before or after an element. */
  drawsText: boolean;
}

const REVEALING = ["display", "visibility", "opacity", "max-height", "height", "left", "transform", "clip-path"];
const NO_TEXT = /^(|none|normal|"[\s\p{Co}]*")$/u;

function search(rules: CSSRuleList, found: Findings, outer = ""): void {
  for (const rule of rules) {
    let selector = outer;
    if (rule instanceof CSSImportRule && rule.styleSheet) searchSheet(rule.styleSheet, found);
    if (rule instanceof CSSMediaRule && /^print|hover: none/.test(rule.conditionText)) continue;
    if (rule instanceof CSSStyleRule)
      selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
    if (selector.includes(":") && "style" in rule && rule.style instanceof CSSStyleDeclaration) {
      const { style } = rule;
      if (selector.includes(":hover") && REVEALING.some((property) => style.getPropertyValue(property)))
        found.hovers.push({ selector, style });
      found.drawsText ||= /:(before|after)/.test(selector) && !NO_TEXT.test(style.content);
    }
    if ("cssRules" in rule && rule.cssRules instanceof CSSRuleList) search(rule.cssRules, found, selector);
  }
}

const searched = new WeakMap<CSSStyleSheet, Findings & { size: number }>();

function searchSheet(sheet: CSSStyleSheet, found: Findings): void {
  try {
    const size = sheet.cssRules.length;
    let own = searched.get(sheet);
    if (own?.size !== size) {
      own = { size, hovers: [], drawsText: false };
      search(sheet.cssRules, own);
      searched.set(sheet, own);
    }
    found.hovers.push(...own.hovers);
    found.drawsText ||= own.drawsText;
  } catch {
    found.drawsText = true; // a sheet from another origin cannot be read
  }
}

/** Of a document or a shadow root. */
export const sheetsOf = remembered((root: Node): Findings => {
  const found: Findings = { hovers: [], drawsText: false };
  if (root instanceof Document || root instanceof ShadowRoot) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) searchSheet(sheet, found);
  }
  return found;
});

export const HOVER = /(?<!\\):hover\b/g;
