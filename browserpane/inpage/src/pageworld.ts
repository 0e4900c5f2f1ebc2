// The small script in the page's own world, for what the isolated one cannot see.
import { send } from "./channel";
import { abandon, beginInput, endWait, isBusy, nameBackground, origin, pendingWork, trackInput } from "./page/causes";
import { holdText, setDriven, wrapClipboard } from "./page/clipboard";
import { captureConsole, flushConsole, show } from "./page/console";
import { emulate } from "./page/emulate";
import { hideUserAgentTag, mendSecureCookies, setOffline } from "./page/environment";
import { splitPaths } from "./page/folders";
import { awaitsScript, markClickables, trackHandlers } from "./page/handlers";
import { forgetMessages, messageActivity, trackMessages } from "./page/messages";
import { answer, wrap } from "./page/natives";
import { outlastReopening } from "./page/reopening";
import { streamOpened, trackRequests, watchedRequests } from "./page/requests";
import { guardSelection, inputBegins, personActs } from "./page/selection";
import { askedAt, trackSockets } from "./page/sockets";
import { forgetTicks, timerActivity, trackTimers } from "./page/timers";
import { supplyViewTransitions } from "./page/viewtransitions";
import { installSourceLookup } from "./picker/source";

// biome-ignore lint/security/noGlobalEval: running the agent's script is the point, and the person has to allow it
const globalEval = eval;

async function run(source: string): Promise<unknown> {
  try {
    return await globalEval(source);
  } catch (error) {
    // A script with return or await at its top is a function's body.
    if (!(error instanceof SyntaxError) || !/\b(return|await)\b/.test(source)) throw error;
    return globalEval(`(async () => { ${/\breturn\b|;/.test(source) ? "" : "return "}${source}\n})()`);
  }
}

emulate();
hideUserAgentTag();
installSourceLookup();
captureConsole();
trackInput();
trackTimers();
trackMessages();
trackRequests();
trackSockets(streamOpened);
supplyViewTransitions();
wrapClipboard();
outlastReopening();
wrap(History.prototype, "replaceState", (replace) => {
  send("renaming", null);
  replace();
  send("renamed", null);
});
if (quirks.dropsSecureCookies) mendSecureCookies();
if (quirks.sharesSelection) guardSelection();

answer("begin", () => {
  beginInput();
  setDriven(true);
  if (quirks.sharesSelection) inputBegins();
  forgetTicks();
  forgetMessages();
});
answer("giveUp", () => {
  endWait();
  forgetMessages();
});
answer("activity", () => ({
  busy: isBusy(),
  askedAt: Math.max(askedAt(), -1),
  watched: watchedRequests(),
  ...timerActivity(),
  ...messageActivity(),
}));
answer("pending", pendingWork);
answer("abandon", abandon);
answer("background", nameBackground);
answer("origin", origin);
answer("markClickables", () => markClickables());
answer("awaitsScript", (_, element) => awaitsScript(element));
answer("person", () => {
  setDriven(false);
  personActs();
});
answer("clipboard", holdText);
answer("namedByPath", (_, input) => splitPaths(input as HTMLInputElement));
answer("offline", setOffline);
answer("flushConsole", flushConsole);
answer("evaluate", ({ id, source }) => {
  run(source).then(
    (value) => send("evaluated", { id, text: show(value, 0, 500), failed: false }),
    (error) => send("evaluated", { id, text: show(error), failed: true }),
  );
});

trackHandlers();
