// What a page leaves behind that clearing a profile does not reach.

function forgetName(): void {
  window.name = "";
}

async function unregisterWorkers(): Promise<void> {
  const registrations = (await navigator.serviceWorker?.getRegistrations()) ?? [];
  await Promise.all(registrations.map((registration) => registration.unregister()));
}

// A database cannot be deleted while the page holds it open, and a page may store things as it leaves. So the next
// document clears them, before its own scripts run. The window's name outlives a reload, and carries that order.
const CLEARING = "porthole-clearing:";

export function finishClearing(): void {
  if (window !== top || !window.name.startsWith(CLEARING)) return;
  const order = new URLSearchParams(window.name.slice(CLEARING.length));
  window.name = "";
  if (order.get("origin") !== location.origin) return;
  localStorage.clear();
  sessionStorage.clear();
  for (const database of order.getAll("database")) indexedDB.deleteDatabase(database);
}

async function clearStorage(): Promise<void> {
  const databases = (await indexedDB.databases()).map(({ name = "" }) => ["database", name]);
  window.name = CLEARING + new URLSearchParams([["origin", location.origin], ...databases]);
  // The reload may be sent to another site, to sign in.
  localStorage.clear();
  sessionStorage.clear();
  for (const name of isSecureContext ? await caches.keys() : []) await caches.delete(name);
  await unregisterWorkers();
}

export const commands = { forgetName, unregisterWorkers, clearStorage };
