import "./turn.css";
import { defineFeature } from "../shell/features";
import { AfterTurnSection } from "./AfterTurnSection";
import { DataNotice, DataRecovery } from "./DataNotice";
import { FixSettings } from "./FixSettings";
import { ResultsCard } from "./ResultsCard";

export default defineFeature({
  cards: { turn: ResultsCard },
  contextSections: [{ order: 25, component: AfterTurnSection }],
  settingsSections: [{ page: "Agents", component: FixSettings }],
  aboveComposer: [{ order: -10, component: DataNotice }],
  overlays: [{ component: DataRecovery }],
});
