import "./journeys.css";
import { defineFeature } from "../shell/features";
import { DraftSection } from "./Draft";
import { JourneyList } from "./JourneyList";
import { LoginList } from "./LoginList";
import { MendingBar } from "./MendingBar";
import { OutcomeCard } from "./OutcomeCard";
import { RecordButton, RecordingBar } from "./RecordingBar";
import { ReplayProgress } from "./ReplayProgress";

export default defineFeature({
  contextSections: [
    { order: 20, component: JourneyList },
    { order: 22, component: DraftSection },
    { order: 35, component: LoginList },
  ],
  toolbarButtons: [{ component: RecordButton }],
  pageBars: [
    { order: 20, component: RecordingBar },
    { order: 21, component: MendingBar },
  ],
  aboveComposer: [{ order: -10, component: ReplayProgress }],
  cards: { journey: OutcomeCard },
});
