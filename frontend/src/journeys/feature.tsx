import "./journeys.css";
import { defineFeature, Slot, type ThreadProps } from "../shell/features";
import { DraftSection } from "./Draft";
import { JourneyList } from "./JourneyList";
import { LoginList } from "./LoginList";
import { MendingBar } from "./MendingBar";
import { OutcomeCard } from "./OutcomeCard";
import { RecordButton, RecordingBar } from "./RecordingBar";
import { ReplayProgress } from "./ReplayProgress";

function JourneysTab({ thread }: ThreadProps) {
  return (
    <div className="context-tab">
      <Slot name="journeySections" thread={thread} />
    </div>
  );
}

export default defineFeature({
  toolTabs: [{ id: "journeys", title: "Journeys", order: 1, component: JourneysTab }],
  journeySections: [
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
