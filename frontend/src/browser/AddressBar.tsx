import { Globe, LockKeyhole, Search } from "lucide-react";
import { type FormEvent, useRef, useState } from "react";
import { api, attempt } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { Spinner } from "../ui";
import { Suggestions, useVisits } from "./Suggestions";
import { addressId, setColorScheme, setLens, showsPage, sizeText, useLens } from "./state";

export function AddressBar({ view }: { view: panes.View }) {
  const { threadId, url } = view;
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const lens = useLens(threadId);
  /** What the history is searched for, while it is shown. */
  const [wanted, setWanted] = useState<string>();
  const { visits, active, step, aria, forget } = useVisits(threadId, wanted);

  const go = (address: string) => {
    if (!address) return;
    input.current?.blur();
    void attempt(api.browser.navigate(threadId, address));
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    go(visits[active]?.url ?? (typed ?? url).trim());
  };
  const reset = () => {
    setTyped(undefined);
    setWanted(undefined);
    forget();
  };

  // The hint takes the address's place, since a bar of its own would resize the page and close its menus.
  if (view.picking) {
    return (
      <p className="address picking-hint" role="status">
        <span className="picking-words">
          <span className="truncate">Click an element{view.pickingAreas && " or drag an area"}</span>
          <span className="muted">· Esc stops</span>
          <span className="muted">· Shift adds more</span>
          <span className="muted">· Tab, ↑↓ and Enter</span>
        </span>
      </p>
    );
  }
  const [, host = "", rest = ""] = /^(?:https?:\/\/)?([^/]*)(.*)$/.exec(url) ?? [];
  return (
    <form className="address" onSubmit={submit}>
      <SiteMark view={view} />
      <span className="address-field">
        <input
          ref={input}
          id={addressId}
          aria-label="Address"
          placeholder="localhost:3000, an address or a search"
          spellCheck={false}
          autoComplete="off"
          value={typed ?? url}
          {...aria}
          onChange={(event) => {
            if (typed === undefined) void attempt(api.browser.warm(threadId));
            setTyped(event.target.value);
            setWanted(event.target.value);
          }}
          onFocus={(event) => event.target.select()}
          onMouseDown={(event) => {
            if (document.activeElement === event.currentTarget && document.hasFocus()) return;
            event.preventDefault();
            void api.browser.focusWindow();
            event.currentTarget.focus();
          }}
          onBlur={reset}
          onKeyDown={(event) => {
            if (event.key === "Escape") reset();
            if (event.key === "ArrowDown") setWanted(wanted ?? "");
            step(event);
          }}
        />
        <span className="address-shown truncate" aria-hidden>
          {host}
          <span className="muted">{rest === "/" ? "" : rest}</span>
        </span>
      </span>
      <Suggestions visits={visits} active={active} onChoose={go} />
      {view.offline && <span className="address-badge tone-warn">Offline</span>}
      {view.mocks?.length > 0 && (
        <button
          type="button"
          className="address-badge tone-warn"
          title={`${view.mocks.join("\n")}\nClick to let the server answer again.`}
          onClick={() => attempt(api.browser.endMocks(threadId))}
        >
          {view.mocks.length > 1 ? `${view.mocks.length} mocks` : "Mocked"}
        </button>
      )}
      {view.emulation && view.emulation === view.colorScheme && (
        <button
          type="button"
          className="address-badge"
          title="Click to follow the system again."
          onClick={() => setColorScheme(threadId, "")}
        >
          {view.colorScheme === "dark" ? "Dark" : "Light"}
        </button>
      )}
      {view.emulation !== view.colorScheme && (
        <button
          type="button"
          className="address-badge"
          title={`${view.emulation}\nClick to end this from the next load.`}
          onClick={() => attempt(api.browser.endEmulation(threadId))}
        >
          Emulated
        </button>
      )}
      {view.profile !== "shared" && <span className="address-badge truncate">{view.profile}</span>}
      {view.viewport.X > 0 && (
        <button
          type="button"
          className="address-badge"
          title="An agent set this size. Click to reset it."
          onClick={() => attempt(api.browser.releaseViewport(threadId))}
        >
          {view.viewport.X} × {view.viewport.Y}
        </button>
      )}
      {view.viewport.X === 0 && (lens.width > 0 || lens.zoom !== 1) && (
        <button type="button" className="address-badge" title="Reset" onClick={() => setLens(threadId, {})}>
          {lens.width ? sizeText(lens) : `${Math.round(lens.zoom * 100)}%`}
        </button>
      )}
    </form>
  );
}

function SiteMark({ view }: { view: panes.View }) {
  if (view.loading) return <Spinner label="Loading" />;
  if (!view.url) return <Search className="muted" aria-hidden />;
  if (view.local) {
    const label = showsPage(view) ? "A local page: agents can use it" : "Not answering";
    return <span className="site-dot" data-up={showsPage(view)} role="img" aria-label={label} title={label} />;
  }
  const Icon = view.url.startsWith("https:") ? LockKeyhole : Globe;
  const label = "Not a local page: agents cannot see it";
  return (
    <span className="hstack muted" role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}
