import { uniqueSelector } from "./selector";

const hoverClass = /(?<!\\):hover\b/g;

/**
 * Keeps what is hovered now looking hovered, so that a menu that CSS opened stays open under the picker's shield.
 * It returns the function that undoes this.
 */
export function freezeHover(): () => void {
  const hovered = [...document.querySelectorAll("body :hover")].map(uniqueSelector);
  const originals = new Map<CSSStyleRule, string>();
  const rewrite = (rules: CSSRuleList) => {
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule && rule.selectorText.includes(":hover")) {
        originals.set(rule, rule.selectorText);
        // :where adds no specificity, so the cascade is unchanged.
        rule.selectorText = rule.selectorText.replace(hoverClass, () => `:is(:hover, :where(${hovered.join()}))`);
      }
      if ("cssRules" in rule) rewrite(rule.cssRules as CSSRuleList);
    }
  };
  for (const sheet of hovered.length > 0 ? document.styleSheets : []) {
    try {
      rewrite(sheet.cssRules);
    } catch {
      // A sheet from another origin cannot be read.
    }
  }
  return () => {
    for (const [rule, selector] of originals) rule.selectorText = selector;
  };
}
