// axe-core, for the isolated world. It is a bundle of its own, since few pages need it.
import axe from "axe-core";

async function findViolations(): Promise<string> {
  const { violations } = await axe.run(document, {
    iframes: false,
    selectors: false,
    preload: false,
    resultTypes: ["violations"],
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    // The audit has its own, quicker measure of contrast.
    rules: { "color-contrast": { enabled: false }, "link-in-text-block": { enabled: false } },
  });
  return JSON.stringify(violations.map(({ help }) => help));
}

Object.assign(globalThis, { findViolations });
