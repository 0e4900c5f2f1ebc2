// The script that runs in every frame, in a world that the page cannot see.
import "./unshadow";
import * as aim from "./aim";
import * as audit from "./audit/index";
import { connect } from "./bridge";
import * as choices from "./choices";
import * as clipboard from "./clipboard";
import * as conceal from "./conceal";
import * as departures from "./departures";
import { watchDrafts } from "./drafts";
import { hideReleaseAfterDrag } from "./dragend";
import * as dragging from "./dragging";
import { watchFaces } from "./faces";
import { watchFaults } from "./faults";
import * as fields from "./fields";
import * as find from "./find";
import { linkFrames } from "./frames";
import * as inspect from "./inspect";
import * as leftovers from "./leftovers";
import { keepListening } from "./listeners";
import * as outline from "./outline";
import * as pagelink from "./pagelink";
import { watchPasswords } from "./passwords";
import * as past from "./past";
import * as picker from "./picker/index";
import * as prefetch from "./prefetch";
import * as receipt from "./receipt";
import * as recorder from "./recorder/index";
import { watchRoute } from "./refs";
import * as scrolling from "./scrolling";
import * as segments from "./segments";
import { listenForSightings, watchSightings } from "./sightings";
import * as summon from "./summon";
import * as uploads from "./uploads";
import { watchValidation } from "./validation";
import * as waiting from "./waiting";

// Listeners run in the order in which they were added: picking hides events from everything after it.
function listen(): void {
  picker.install();
  hideReleaseAfterDrag();
  receipt.watchInput();
  clipboard.watchClipboard();
  recorder.install();
  watchPasswords();
  uploads.watchChoosers();
  departures.watchDepartures();
  linkFrames();
  watchFaces();
  watchDrafts();
  pagelink.linkToPage();
  waiting.watchActivity();
  listenForSightings();
  watchFaults();
  watchRoute();
  watchValidation();
  keepListening();
}

if (!("porthole" in globalThis)) {
  leftovers.finishClearing();
  listen();
  connect(
    {
      ...aim.commands,
      ...audit.commands,
      ...choices.commands,
      ...clipboard.commands,
      ...conceal.commands,
      ...departures.commands,
      ...dragging.commands,
      ...fields.commands,
      ...find.commands,
      ...inspect.commands,
      ...leftovers.commands,
      ...outline.commands,
      ...pagelink.commands,
      ...past.commands,
      ...picker.commands,
      ...prefetch.commands,
      ...receipt.commands,
      ...recorder.commands,
      ...scrolling.commands,
      ...segments.commands,
      ...summon.commands,
      ...uploads.commands,
      ...waiting.commands,
    },
    watchSightings,
  );
}
