import "./drawers.css";
import { ChevronDown, Download, Eraser } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { create } from "zustand";
import { api, attempt } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { IconButton, toast } from "../ui";
import { Log } from "./Log";

const useDrawer = create<{ open?: panes.LogKind; height: number }>(() => ({ height: 220 }));

export function toggleDrawer(kind: panes.LogKind) {
  useDrawer.setState(({ open }) => ({ open: open === kind ? undefined : kind }));
}

export function Drawers({ view }: { view: panes.View }) {
  const { threadId } = view;
  const { open, height } = useDrawer();
  const [filter, setFilter] = useState("");
  const [errorsOnly, setErrorsOnly] = useState(false);
  const [fetchOnly, setFetchOnly] = useState(false);
  const tab = (kind: panes.LogKind, title: string, errors: number) => (
    <button type="button" className="drawer-tab" aria-expanded={open === kind} onClick={() => toggleDrawer(kind)}>
      {title} {errors > 0 && <span className="tone-error">{errors}</span>}
    </button>
  );
  const exportHar = async () => {
    const path = await attempt(api.logs.exportHAR(threadId));
    if (path) toast(`Saved ${path}`);
  };
  return (
    <section className="drawers" aria-label="Console and network" style={{ height: open && height }}>
      {open && <Grip height={height} />}
      <div className="drawer-head">
        {tab("console", "Console", view.consoleErrors)}
        {tab("network", "Network", view.networkErrors)}
        {open && (
          <>
            <input
              className="input drawer-filter"
              aria-label="Filter"
              placeholder="Filter"
              spellCheck={false}
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
            />
            {open === "network" && (
              <label className="drawer-option">
                <input type="checkbox" checked={fetchOnly} onChange={(event) => setFetchOnly(event.target.checked)} />
                Fetch/XHR
              </label>
            )}
            <label className="drawer-option">
              <input type="checkbox" checked={errorsOnly} onChange={(event) => setErrorsOnly(event.target.checked)} />
              Errors
            </label>
            {open === "network" && <IconButton icon={Download} label="Export HAR" onClick={exportHar} />}
            <IconButton icon={Eraser} label="Clear" onClick={() => attempt(api.logs.clear(threadId, open))} />
            <IconButton icon={ChevronDown} label="Close the drawer" onClick={() => toggleDrawer(open)} />
          </>
        )}
      </div>
      {open && (
        <Log
          key={open}
          threadId={threadId}
          kind={open}
          filter={filter}
          errorsOnly={errorsOnly}
          fetchOnly={fetchOnly && open === "network"}
        />
      )}
    </section>
  );
}

function Grip({ height }: { height: number }) {
  const most = window.innerHeight - 220;
  const resize = (to: number) => useDrawer.setState({ height: Math.round(Math.max(110, Math.min(to, most))) });
  const drag = (event: PointerEvent) =>
    event.currentTarget.hasPointerCapture(event.pointerId) && resize(window.innerHeight - event.clientY);
  const nudge = ({ key }: KeyboardEvent) => resize(height + (key === "ArrowUp" ? 24 : key === "ArrowDown" ? -24 : 0));
  return (
    <hr
      className="drawer-grip"
      aria-label="Drawer height"
      aria-valuenow={height}
      aria-valuemax={most}
      tabIndex={0}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={nudge}
    />
  );
}
