// Brings out a target that has no match yet, as a person would.
import type { Search, Summoned } from "./commands.gen";
import { hoverHostOf, mayFadeIn } from "./latent";
import { hiddenMatches, isForLooking } from "./match";
import { isInert } from "./modal";
import { elementOfHandle, handleOf } from "./refs";
import { closest } from "./tree";

function summon({ target, purpose, scope }: Search): Summoned {
  const hidden = hiddenMatches(target, purpose, scope ? elementOfHandle(scope) : undefined).filter(
    (at) => !isInert(at),
  );
  const hosts = isForLooking(purpose) ? [] : hidden.flatMap((element) => hoverHostOf(element) ?? []);
  const [host] = hosts;
  if (host) return { onHover: hosts.length, hover: handleOf(host) };
  const fading = hidden.find((element) => closest(element, mayFadeIn));
  fading?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return {};
}

export const commands = { summon };
