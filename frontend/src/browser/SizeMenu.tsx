import { Maximize, Monitor, Moon, Ruler, Smartphone, Sun, SunMoon, Tablet, ZoomIn, ZoomOut } from "lucide-react";
import { api, attempt } from "../bridge";
import type { panes, store } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import { IconButton, Menu, TextField } from "../ui";
import { setColorScheme, setLens, sizeText, stepZoom, useLens } from "./state";

const widths = [
  { label: "Fill the panel", width: 0, icon: Maximize },
  { label: "Phone", width: 390, icon: Smartphone },
  { label: "Tablet", width: 768, icon: Tablet },
  { label: "Desktop", width: 1280, icon: Monitor },
];

const schemes = [
  { label: "As the system", scheme: "", icon: SunMoon },
  { label: "Light", scheme: "light", icon: Sun },
  { label: "Dark", scheme: "dark", icon: Moon },
];

export function SizeMenu({ view }: { view: panes.View }) {
  const { threadId } = view;
  const lens = useLens(threadId);
  const fixed = view.viewport.X > 0;
  const custom = lens.height > 0 || widths.every(({ width }) => width !== lens.width);
  const choose = (size: Partial<store.Lens>) => {
    setLens(threadId, size);
    if (fixed) void attempt(api.browser.releaseViewport(threadId));
  };
  const side = { className: "grow", type: "number", min: 200, max: 3840 };
  const askForSize = (
    <FormDialog
      title="Custom size"
      description="A page that is larger than the panel is scaled down to fit."
      submit="Use this size"
      onSubmit={(field) => choose({ width: Number(field("width")), height: Number(field("height")) })}
    >
      <div className="hstack">
        <TextField {...side} label="Width" name="width" defaultValue={lens.width || 1440} required />
        <TextField {...side} label="Height" name="height" defaultValue={lens.height || ""} placeholder="The panel's" />
      </div>
    </FormDialog>
  );
  return (
    <Menu
      align="end"
      trigger={<IconButton icon={Smartphone} label="Size and appearance" />}
      items={[
        fixed && { heading: `An agent set the size to ${view.viewport.X} × ${view.viewport.Y}` },
        ...widths.map(({ label, width, icon }) => ({
          label: width ? `${label}, ${width} px` : label,
          icon,
          checked: lens.width === width && !custom && !fixed,
          onSelect: () => choose({ width }),
        })),
        {
          label: "Custom size…",
          hint: custom ? sizeText(lens) : undefined,
          icon: Ruler,
          checked: custom && !fixed,
          onSelect: () => openDialog(askForSize),
        },
        "separator",
        { label: "Zoom in", icon: ZoomIn, onSelect: () => stepZoom(threadId, 1) },
        { label: "Zoom out", icon: ZoomOut, onSelect: () => stepZoom(threadId, -1) },
        "separator",
        ...schemes.map(({ label, scheme, icon }) => ({
          label,
          icon,
          checked: view.colorScheme === scheme,
          onSelect: () => view.colorScheme !== scheme && setColorScheme(threadId, scheme),
        })),
      ]}
    />
  );
}
