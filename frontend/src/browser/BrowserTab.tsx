import "./browser.css";
import { Compass, Frown, Unplug } from "lucide-react";
import { useEffect } from "react";
import { api, attempt } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { Drawers } from "../drawers/Drawers";
import { Slot, type ThreadProps } from "../shell/features";
import { Button, Empty } from "../ui";
import { FindBar } from "./FindBar";
import { PageDialog, RefusedHost, SandboxNotice } from "./Notices";
import { PageArea } from "./PageArea";
import { loadView, showsPage, useView } from "./state";
import { TabStrip } from "./TabStrip";
import { Toolbar } from "./Toolbar";

export function BrowserTab({ thread }: ThreadProps) {
  const view = useView(thread.id);
  useEffect(() => void loadView(thread.id), [thread.id]);
  if (!view) return null;
  return (
    <div className="browser">
      <TabStrip view={view} />
      <Toolbar thread={thread} view={view} />
      {showsPage(view) && <FindBar view={view} />}
      <SandboxNotice />
      <RefusedHost view={view} />
      <Slot name="pageBars" thread={thread} />
      {view.dialog && <PageDialog key={view.dialog.message} view={view} dialog={view.dialog} />}
      {showsPage(view) ? (
        <PageArea view={view} />
      ) : (
        <div className="page-absent">
          <NoPage thread={thread} view={view} />
        </div>
      )}
      {view.url && <Drawers view={view} />}
    </div>
  );
}

function NoPage({ thread, view }: ThreadProps & { view: panes.View }) {
  const again = (label: string) => <Button onClick={() => attempt(api.browser.reload(thread.id))}>{label}</Button>;
  if (view.crashed) {
    return (
      <Empty icon={Frown} title="This page crashed" actions={again("Load it again")}>
        The page was lost: {view.crashed}. Your conversation and the other threads are unharmed.
      </Empty>
    );
  }
  if (view.loadError && !view.awaitingServer) {
    return (
      <Empty icon={Unplug} title="This page could not be loaded" actions={again("Try again")}>
        {view.loadError}
      </Empty>
    );
  }
  return (
    <>
      {view.loadError ? (
        <Empty icon={Unplug} title={`${view.url.split("/")[2]} is not answering`}>
          The page will load when its server is back.
        </Empty>
      ) : (
        <Empty icon={Compass} title="Open your app here">
          Type its address above. You can then point at things in it, and the agent can try it.
        </Empty>
      )}
      <Slot name="browserEmpty" thread={thread} />
    </>
  );
}
