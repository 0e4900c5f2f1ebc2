// Tells what a developer wrote from what a tool or a database made up.

const GENERATOR =
  /^(radix|headlessui|react-aria|react-select|downshift|mui|mantine|chakra|rc|el-id|ember|ext|ng|mat|cdk|reka|bits|base-ui|css|sc|jsx|svelte|emotion|v)([-_:\d]|$)/i;

/** A word such as aKbXq or bcdfg. camelCase has longer humps. */
function looksHashed(word: string): boolean {
  return (word.length >= 5 && !/[aeiouy]/i.test(word)) || (word.match(/[a-z][A-Z]/g)?.length ?? 0) > word.length / 4;
}

/** Whether an id, test id or class is likely to be the same in the next build and with other data. */
export function isStableName(name: string): boolean {
  return /^[a-z][a-z_.-]*$/i.test(name) && !GENERATOR.test(name) && !name.split(/[_.-]/).some(looksHashed);
}

const STATE =
  /^(is|has|active|hover(ed|ing)?|focus(ed|sed)?|(un|de)?selected|open(ed)?|closed|(un)?checked|(en|dis)abled|expanded|collapsed|pressed|current|highlight(ed)?|drag(ged|ging|over)|loading|busy|visible|hidden|shown?|dirty|pristine|(un)?touched|(in)?valid|editing|enter|leave|exit|odd|even|first|last)$/;

/** Whether a class tells how an element is just now, as `port-hovered`, `tab--active` and `isOpen` do. */
export function isStateClass(name: string): boolean {
  return name.split(/[_.:-]|(?=[A-Z])/).some((word) => STATE.test(word.toLowerCase()));
}

/** CSS modules append their hash after an underscore, and utility classes say nothing of what an element is. */
export function isStableClass(name: string): boolean {
  return (
    isStableName(name) &&
    !isStateClass(name) &&
    !/\.|_[\w-]{5,6}$/.test(name.replace(/__[a-z-]+$/, "")) &&
    !/^(flex|grid|block|relative|absolute)$/.test(name)
  );
}

/** Whether text holds what may be a record's number, a date or a time. */
export function hasRecordNumber(text: string): boolean {
  return /\d{3}|#\s?\d|\d[:/-]\d|\b[a-f\d]{8}\b/i.test(text.replace(/\b[a-f]{8}\b/gi, ""));
}
