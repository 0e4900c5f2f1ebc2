// What a page leaves behind that clearing a profile does not reach.

function forgetName(): void {
  window.name = "";
}

async function unregisterWorkers(): Promise<void> {
  const registrations = (await navigator.serviceWorker?.getRegistrations()) ?? [];
  await Promise.all(registrations.map((registration) => registration.unregister()));
}

async function clearStorage(): Promise<void> {
  localStorage.clear();
  sessionStorage.clear();
  // A database that the page holds open goes as soon as the page does.
  const remove = ({ name = "" }: IDBDatabaseInfo) =>
    new Promise((resolve) => {
      const request = indexedDB.deleteDatabase(name);
      request.onsuccess = request.onerror = request.onblocked = resolve;
    });
  await Promise.all((await indexedDB.databases()).map(remove));
  for (const name of isSecureContext ? await caches.keys() : []) await caches.delete(name);
  await unregisterWorkers();
}

export const commands = { forgetName, unregisterWorkers, clearStorage };
