export function installSourceLookup(): void {}
