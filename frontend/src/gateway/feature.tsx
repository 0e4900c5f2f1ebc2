import "./gateway.css";
import { defineFeature } from "../shell/features";
import { AccessSection } from "./AccessSection";
import { AgentBar } from "./AgentBar";
import { AuditSection } from "./AuditSection";
import { GatewaySettings, HostSettings } from "./SecuritySettings";
import { StepsCard } from "./StepsCard";
import { TerminalSettings } from "./TerminalSettings";

export default defineFeature({
  pageBars: [{ order: 10, component: AgentBar }],
  cards: { "browser-steps": StepsCard },
  contextSections: [
    { order: 80, component: AccessSection },
    { order: 90, component: AuditSection },
  ],
  settingsSections: [
    { page: "Security", order: 50, component: GatewaySettings },
    { page: "Security", order: 51, component: HostSettings },
    { page: "Terminal", order: 60, component: TerminalSettings },
  ],
});
