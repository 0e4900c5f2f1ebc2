// The script that runs in every frame, in a world that the page cannot see.
import * as aim from "./aim";
import { connect, register } from "./bridge";
import * as conceal from "./conceal";
import * as departures from "./departures";
import * as fields from "./fields";
import * as find from "./find";
import * as foresight from "./foresight";
import { linkFrames } from "./frames";
import * as inspect from "./inspect";
import * as leftovers from "./leftovers";
import * as motion from "./motion";
import * as outline from "./outline";
import * as pagelink from "./pagelink";
import { watchPasswords } from "./passwords";
import * as picker from "./picker/index";
import * as recorder from "./recorder/index";
import * as waiting from "./waiting";
import * as witness from "./witness";

// Listeners run in the order in which they were added: picking hides events from everything after it.
function listen(): void {
  picker.install();
  witness.watchInput();
  recorder.install();
  watchPasswords();
  fields.watchChoosers();
  departures.watchDepartures();
  linkFrames();
  pagelink.linkToPage();
  waiting.watchActivity();
}

if (!("porthole" in globalThis)) {
  for (const part of [
    aim,
    conceal,
    departures,
    fields,
    find,
    foresight,
    inspect,
    leftovers,
    motion,
    outline,
    pagelink,
    picker,
    recorder,
    waiting,
    witness,
  ]) {
    register(part.commands);
  }
  listen();
  connect();
}
