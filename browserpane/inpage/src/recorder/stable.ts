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

/** CSS modules append their hash after an underscore, and utility classes say nothing of what an element is. */
export function isStableClass(name: string): boolean {
  return (
    isStableName(name) &&
    !/\.|_[\w-]{5,6}$/.test(name.replace(/__[a-z-]+$/, "")) &&
    !/^(is|has)-|^(active|hover|hovered|focus|focused|selected|open|flex|grid|block|hidden|relative|absolute)$/.test(
      name,
    )
  );
}

/** Whether text holds what may be a record's number, a date or a time. */
export function hasRecordNumber(text: string): boolean {
  return /\d{3}|#\s?\d|\d[:/-]\d|\b[a-f\d]{8}\b/i.test(text.replace(/\b[a-f]{8}\b/gi, ""));
}
