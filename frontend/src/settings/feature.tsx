import "./settings.css";
import { Tabs } from "radix-ui";
import { Contained } from "../shell/Contained";
import { defineFeature, partsOf } from "../shell/features";
import { openSettings, useShell } from "../shell/state";
import { Dialog, Section } from "../ui";
import { AddAgent, Agents } from "./Agents";

function SettingsDialog() {
  const chosen = useShell((state) => state.settingsPage);
  if (chosen === undefined) return null;
  const sections = partsOf("settingsSections");
  const pages = [...new Set(sections.map((section) => section.page))];
  return (
    <Dialog title="Settings" size="large" onClose={() => useShell.setState({ settingsPage: undefined })}>
      <Tabs.Root
        className="settings"
        orientation="vertical"
        value={pages.includes(chosen) ? chosen : pages[0]}
        onValueChange={openSettings}
      >
        <Tabs.List aria-label="Pages">
          {pages.map((page) => (
            <Tabs.Trigger key={page} value={page} className="sidebar-item">
              {page}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {pages.map((page) => (
          <Tabs.Content key={page} value={page}>
            {sections
              .filter((section) => section.page === page)
              .map(({ component: Part }, index) => (
                <Contained key={index}>
                  <Part />
                </Contained>
              ))}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}

function Shortcuts() {
  return (
    <Section title="Keyboard shortcuts">
      <dl className="shortcuts">
        {partsOf("shortcuts").map(({ keys, label }) => (
          <div key={keys + label}>
            <dt>{label}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

export default defineFeature({
  overlays: [{ component: SettingsDialog }],
  settingsSections: [
    { page: "Agents", order: -20, component: Agents },
    { page: "Agents", order: -19, component: AddAgent },
    { page: "Shortcuts", order: 1000, component: Shortcuts },
  ],
});
