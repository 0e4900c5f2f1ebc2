import {
  ArrowLeft,
  ArrowRight,
  Bug,
  EllipsisVertical,
  Eraser,
  ExternalLink,
  History,
  Plus,
  RotateCw,
  Search,
  SquareDashedMousePointer,
  UserCog,
  X,
} from "lucide-react";
import { api, attempt, useQuery } from "../bridge";
import type { browserpane, panes } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import { Slot, type ThreadProps } from "../shell/features";
import { openSettings } from "../shell/state";
import { Button, IconButton, Menu, toast } from "../ui";
import { AddressBar } from "./AddressBar";
import { Downloads } from "./Downloads";
import { openFind } from "./FindBar";
import { SizeMenu } from "./SizeMenu";
import { newTab, showsPage, togglePicking } from "./state";

export function Toolbar({ thread, view }: ThreadProps & { view: panes.View }) {
  const { id } = thread;
  const page = showsPage(view);
  return (
    <div className="browser-toolbar">
      <IconButton
        icon={ArrowLeft}
        label="Back"
        shortcut="Alt+Left"
        disabled={!view.canGoBack}
        onClick={() => attempt(api.browser.back(id))}
      />
      <IconButton
        icon={ArrowRight}
        label="Forward"
        shortcut="Alt+Right"
        disabled={!view.canGoForward}
        onClick={() => attempt(api.browser.forward(id))}
      />
      {view.loading ? (
        <IconButton icon={X} label="Cancel loading" onClick={() => attempt(api.browser.stop(id))} />
      ) : (
        <IconButton
          icon={RotateCw}
          label="Reload"
          shortcut="Ctrl+R"
          disabled={!view.url}
          onClick={() => attempt(api.browser.reload(id))}
        />
      )}
      <AddressBar view={view} />
      <Button
        className="toolbar-button point-button"
        variant="quiet"
        icon={SquareDashedMousePointer}
        aria-label="Point at an element"
        title="Point at an element, or drag out an area (Ctrl+Shift+C)"
        aria-pressed={view.picking}
        disabled={!page}
        // The click takes the keyboard from the page, which would close its open menu.
        onPointerEnter={() => page && attempt(api.browser.holdFocus(id, true))}
        onPointerLeave={() => page && attempt(api.browser.holdFocus(id, false))}
        onClick={() => togglePicking(id)}
      >
        <span className="toolbar-label">Point</span>
      </Button>
      <Slot name="toolbarButtons" thread={thread} />
      <Downloads view={view} />
      <SizeMenu view={view} />
      <IconButton
        icon={ExternalLink}
        label="Open in your browser"
        disabled={!view.url}
        onClick={() => attempt(api.window.openLink(view.url))}
      />
      <MoreMenu view={view} />
      {/* The page is a view of its own, which Tab does not enter. */}
      {page && (
        <Button className="to-page" size="small" variant="primary" onClick={() => attempt(api.browser.focusPage(id))}>
          Go to the page (F6)
        </Button>
      )}
    </div>
  );
}

function MoreMenu({ view }: { view: panes.View }) {
  const { threadId } = view;
  const profiles = useQuery(() => api.profiles.list(), []);
  const switchTo = (name: string) => attempt(api.profiles.use(threadId, name));
  const confirm = ({ name, description }: browserpane.ProfileInfo) =>
    openDialog(
      <FormDialog
        title={`Use the profile “${name}”?`}
        description={description || "It is marked “confirm before each use”."}
        submit="Use profile"
        onSubmit={() => api.profiles.use(threadId, name)}
      />,
    );
  const clearSiteData = (
    <FormDialog
      title={`Clear the data of ${view.url.split("/")[2]}?`}
      description="Its storage, databases, service workers and cookies are removed from this profile, and the page loads again. The host's other ports share those cookies."
      submit="Clear"
      danger
      onSubmit={() => api.browser.clearSiteData(threadId)}
    />
  );
  return (
    <Menu
      align="end"
      onOpen={profiles.reload}
      trigger={<IconButton icon={EllipsisVertical} label="Browser menu" />}
      items={[
        { label: "New tab", icon: Plus, onSelect: () => newTab(threadId) },
        {
          label: "Find in the page",
          icon: Search,
          disabled: !showsPage(view),
          onSelect: () => setTimeout(() => openFind(threadId)),
        },
        {
          label: "Web inspector",
          icon: Bug,
          disabled: !showsPage(view),
          onSelect: () => attempt(api.browser.inspect(threadId)),
        },
        "separator",
        { label: "Clear site data…", icon: Eraser, disabled: !view.url, onSelect: () => openDialog(clearSiteData) },
        {
          label: "Clear the address history",
          icon: History,
          onSelect: () =>
            attempt(api.browser.clearHistory(threadId).then(() => toast("The project's addresses are forgotten"))),
        },
        "separator",
        { heading: "Profile" },
        {
          label: "Shared",
          hint: "The same sign-ins in every thread",
          checked: view.profile === "shared",
          onSelect: () => switchTo("shared"),
        },
        {
          label: "Private",
          hint: "Starts empty and keeps nothing",
          checked: view.profile === "private",
          onSelect: () => switchTo("private"),
        },
        ...(profiles.data ?? []).map((profile) => ({
          label: profile.name,
          hint: profile.description.split("\n")[0],
          checked: view.profile === profile.name,
          onSelect: () =>
            profile.confirm && view.profile !== profile.name ? confirm(profile) : switchTo(profile.name),
        })),
        "separator",
        { label: "Manage profiles…", icon: UserCog, onSelect: () => openSettings("Browser") },
      ]}
    />
  );
}
