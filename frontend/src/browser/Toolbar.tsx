import {
  ArrowLeft,
  ArrowRight,
  Bug,
  Crosshair,
  EllipsisVertical,
  ExternalLink,
  Maximize,
  Monitor,
  Plus,
  RotateCw,
  Smartphone,
  Tablet,
  UserCog,
  X,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { api, attempt, useQuery } from "../bridge";
import type { browserpane, panes } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import { Slot, type ThreadProps } from "../shell/features";
import { openSettings } from "../shell/state";
import { Button, IconButton, Menu } from "../ui";
import { AddressBar } from "./AddressBar";
import { setLens, showsPage, stepZoom, togglePicking, useLens } from "./state";

const widths = [
  { label: "Fill the panel", width: 0, icon: Maximize },
  { label: "Phone", width: 390, icon: Smartphone },
  { label: "Tablet", width: 768, icon: Tablet },
  { label: "Desktop", width: 1280, icon: Monitor },
];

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
      <IconButton
        icon={Crosshair}
        label="Point at an element"
        shortcut="Ctrl+Shift+C"
        className={page ? "tone-accent" : ""}
        pressed={view.picking}
        disabled={!page}
        // The click takes the keyboard from the page, which would close its open menu.
        onPointerEnter={() => page && attempt(api.browser.holdFocus(id, true))}
        onPointerLeave={() => page && attempt(api.browser.holdFocus(id, false))}
        onClick={() => togglePicking(id)}
      />
      <Slot name="toolbarButtons" thread={thread} />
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

function SizeMenu({ view }: { view: panes.View }) {
  const { threadId } = view;
  const lens = useLens(threadId);
  const fixed = view.viewport.X > 0;
  const choose = (width: number) => {
    setLens(threadId, { width });
    if (fixed) void attempt(api.browser.releaseViewport(threadId));
  };
  return (
    <Menu
      align="end"
      trigger={<IconButton icon={Smartphone} label="Width and zoom" />}
      items={[
        fixed && { heading: `An agent set the size to ${view.viewport.X} × ${view.viewport.Y}` },
        ...widths.map(({ label, width, icon }) => ({
          label: width ? `${label}, ${width} px` : label,
          icon,
          checked: lens.width === width && !fixed,
          onSelect: () => choose(width),
        })),
        "separator",
        { label: "Zoom in", icon: ZoomIn, onSelect: () => stepZoom(threadId, 1) },
        { label: "Zoom out", icon: ZoomOut, onSelect: () => stepZoom(threadId, -1) },
      ]}
    />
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
  return (
    <Menu
      align="end"
      onOpen={profiles.reload}
      trigger={<IconButton icon={EllipsisVertical} label="Browser menu" />}
      items={[
        { label: "New tab", icon: Plus, onSelect: () => attempt(api.browser.newTab(threadId)) },
        {
          label: "Web inspector",
          icon: Bug,
          disabled: !showsPage(view),
          onSelect: () => attempt(api.browser.inspect(threadId)),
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
