// Media features are emulated by rewriting the queries that ask for them, in style sheets and in matchMedia.
import { defineProperty, listen, wrap } from "../natives";

// No screen that Porthole draws on is a grid of characters.
const ALWAYS = "(grid: 0)";
const NEVER = "(grid: 1)";
const FEATURE = /\(\s*([a-z-]+)\s*(?::\s*([a-z-]+)\s*)?\)/gi;

let features: Record<string, string> = {};

function decided(query: string): string {
  return query.replace(FEATURE, (whole, name: string, asked?: string) => {
    const value = features[name.toLowerCase()];
    if (typeof value !== "string") return whole;
    const holds = asked ? asked.toLowerCase() === value : value !== "none" && value !== "no-preference";
    return holds ? ALWAYS : NEVER;
  });
}

/** `color-scheme: light dark` leaves the choice to the preference, and with it light-dark() and the default colours. */
function chosenScheme(offered: string): string | undefined {
  return /\blight\b/.test(offered) && /\bdark\b/.test(offered) ? features["prefers-color-scheme"] : undefined;
}

function rewriteList(media: MediaList | undefined): void {
  const query = media?.mediaText;
  if (query && decided(query) !== query) media.mediaText = decided(query);
}

function rewriteStyle(style: CSSStyleDeclaration | undefined): void {
  const scheme = style && chosenScheme(style.colorScheme ?? "");
  if (scheme) style.setProperty("color-scheme", scheme, style.getPropertyPriority("color-scheme"));
}

function rewriteRule(rule: CSSRule | undefined): void {
  const { media, style, styleSheet, cssRules } = (rule ?? {}) as Partial<CSSImportRule & CSSStyleRule>;
  rewriteList(media);
  rewriteStyle(style);
  if (styleSheet) rewriteSheet(styleSheet);
  for (const inner of cssRules ?? []) rewriteRule(inner);
}

function rewriteSheet(sheet: CSSStyleSheet): void {
  rewriteList(sheet.media);
  try {
    for (const rule of sheet.cssRules) rewriteRule(rule);
  } catch {
    // The rules of another origin's sheet cannot be read, unless it was linked with crossorigin.
    console.warn(`Porthole: emulate cannot reach the media queries of ${sheet.href}; link it with crossorigin`);
  }
}

const STYLING = "style, link, source[media], meta[name=color-scheme], [style*=color-scheme]";

function rewriteElement(element: Element): void {
  const { sheet, style } = element as Partial<HTMLStyleElement>;
  if (sheet) rewriteSheet(sheet);
  rewriteStyle(style);
  if (element instanceof HTMLSourceElement && decided(element.media) !== element.media) {
    element.media = decided(element.media);
  }
  const scheme = element instanceof HTMLMetaElement && chosenScheme(element.content);
  if (scheme) element.content = scheme;
}

function watch(root: Document | ShadowRoot): void {
  const changed = (node: Node | null) => node instanceof Element && node.matches(STYLING) && rewriteElement(node);
  new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      changed(type === "characterData" ? target.parentNode : target);
      for (const node of addedNodes) {
        changed(node);
        if (node instanceof Element) for (const inner of node.querySelectorAll(STYLING)) rewriteElement(inner);
      }
    }
  }).observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["media", "style"] });
  // A linked or imported sheet has its rules only once it has loaded.
  listen(root, "load", ({ target }) => changed(target as Node));
}

export function emulateMedia(emulated: Record<string, string>): void {
  features = emulated;
  wrap(window, "matchMedia", (match, args) => {
    const asked = `${args[0]}`;
    if (args.length) args[0] = decided(asked);
    const list = match() as MediaQueryList;
    if (args[0] !== asked) defineProperty(list, "media", { value: asked });
    return list;
  });
  watch(document);
  wrap(Element.prototype, "attachShadow", (attach) => {
    const root = attach() as ShadowRoot;
    watch(root);
    return root;
  });
  wrap(CSSStyleSheet.prototype, "insertRule", (insert, _, sheet) => {
    const index = insert() as number;
    rewriteRule(sheet.cssRules[index]);
    return index;
  });
  wrap(CSSStyleSheet.prototype, "replaceSync", (replace, _, sheet) => {
    replace();
    rewriteSheet(sheet);
  });
  wrap(CSSStyleSheet.prototype, "replace", async (replace, _, sheet) => {
    await replace();
    rewriteSheet(sheet);
    return sheet;
  });
}
