// What a page leaves behind that clearing a profile does not reach.

function forgetName(): void {
  window.name = "";
}

async function unregisterWorkers(): Promise<void> {
  const registrations = (await navigator.serviceWorker?.getRegistrations()) ?? [];
  await Promise.all(registrations.map((registration) => registration.unregister()));
}

export const commands = { forgetName, unregisterWorkers };
