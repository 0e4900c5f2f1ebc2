import { Globe, LockKeyhole, Search } from "lucide-react";
import { type FormEvent, useRef, useState } from "react";
import { api, attempt } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { Spinner } from "../ui";
import { setLens, showsPage, useLens } from "./state";

export const addressId = "address";

export function AddressBar({ view }: { view: panes.View }) {
  const { threadId, url } = view;
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const { width, zoom } = useLens(threadId);

  const go = async (event: FormEvent) => {
    event.preventDefault();
    const address = (typed ?? url).trim();
    if (!address) return;
    input.current?.blur();
    await attempt(api.browser.navigate(threadId, address));
  };

  // The hint takes the address's place, since a bar of its own would resize the page and close its menus.
  if (view.picking) {
    return (
      <p className="address picking-hint" role="status">
        <span className="truncate">
          Click an element <span className="muted">or Tab, ↑↓ and Enter · Shift adds · Esc stops</span>
        </span>
      </p>
    );
  }
  const [, host = "", rest = ""] = /^(?:https?:\/\/)?([^/]*)(.*)$/.exec(url) ?? [];
  return (
    <form className="address" onSubmit={go}>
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
          onChange={(event) => {
            if (typed === undefined) void attempt(api.browser.warm(threadId));
            setTyped(event.target.value);
          }}
          onFocus={(event) => event.target.select()}
          onMouseDown={(event) => {
            if (document.activeElement === event.currentTarget && document.hasFocus()) return;
            event.preventDefault();
            void api.browser.focusWindow();
            event.currentTarget.focus();
          }}
          onBlur={() => setTyped(undefined)}
          onKeyDown={(event) => event.key === "Escape" && setTyped(undefined)}
        />
        <span className="address-shown truncate" aria-hidden>
          {host}
          <span className="muted">{rest === "/" ? "" : rest}</span>
        </span>
      </span>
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
      {view.emulation && (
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
      {view.viewport.X === 0 && (width > 0 || zoom !== 1) && (
        <button type="button" className="address-badge" title="Reset" onClick={() => setLens(threadId, {})}>
          {width ? `${width} px` : `${Math.round(zoom * 100)}%`}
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
