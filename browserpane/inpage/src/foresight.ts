// Finds a target and, if it has only one match, answers in the same call what the step would ask about it next.
import { aim, type Intent } from "./aim";
import { field } from "./fields";
import { find } from "./find";
import { describeForRecord } from "./recorder/index";

interface Foresight extends Omit<Intent, "handle"> {
  describe?: Omit<Parameters<typeof describeForRecord>[0], "handle">;
}

async function foresee(match: number, { describe, ...intent }: Foresight) {
  const facts = intent.use === "focus" ? field(match) : undefined;
  // Go must learn a password before anything describes its page, and other kinds of field take other steps.
  if (facts && (facts.kind !== "text" || facts.password)) return { field: facts };
  const handle = facts?.handle ?? match;
  const aimed = await aim({ ...intent, handle });
  const ready = aimed.x !== undefined && !aimed.expecting;
  const description = describe && ready ? describeForRecord({ ...describe, handle }) : undefined;
  return { field: facts, aim: aimed, description };
}

async function findAhead({ ahead, ...search }: Parameters<typeof find>[0] & { ahead: Foresight }) {
  const found = find(search);
  return found.count === 1 && found.first ? { ...found, foreseen: await foresee(found.first, ahead) } : found;
}

export const commands = { findAhead };
