import "./servers.css";
import { defineFeature } from "../shell/features";
import { RecordingProxySection } from "./RecordingProxy";
import { ServerChooser, ServersSection } from "./Servers";
import { TryExample } from "./TryExample";

export default defineFeature({
  browserEmpty: [{ component: ServerChooser }],
  contextSections: [
    { order: -10, component: ServersSection },
    { order: 28, component: RecordingProxySection },
  ],
  welcome: [{ component: TryExample }],
});
