// Finds a target and, if it has only one match, answers in the same call what the step would ask about it next.
import { aim } from "./aim";
import type { Found, Prefetch, Prefetched, Search } from "./commands.gen";
import { field } from "./fields";
import { find } from "./find";
import { describeHandle } from "./recorder/index";

async function prefetch(match: number, { use, offset, describe }: Prefetch): Promise<Prefetched> {
  const facts = use === "focus" ? field(match) : undefined;
  // Go must learn a password before anything describes its page, and other kinds of field take other steps.
  if (facts && (facts.kind !== "text" || facts.password)) return { field: facts };
  const handle = facts?.handle ?? match;
  const aimed = await aim(handle, use, offset ?? null);
  const ready = aimed.x !== undefined && !aimed.expecting;
  return { field: facts, aim: aimed, description: describe && ready ? describeHandle(handle, describe, 1) : undefined };
}

async function findAndPrefetch(search: Search): Promise<Found> {
  const found = find(search);
  if (search.prefetch && found.count === 1 && found.first)
    found.prefetched = await prefetch(found.first, search.prefetch);
  return found;
}

export const commands = { find: findAndPrefetch };
