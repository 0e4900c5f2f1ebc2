import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { type ITheme, Terminal } from "@xterm/xterm";
import { api, attempt, callQueue, messageOf, on } from "../bridge";
import { copy } from "../shell/clipboard";

const sessions = new Map<string, Session>();

/** A thread's terminal. It outlives its tab, so that what runs in it goes on. */
export function sessionOf(threadId: string): Session {
  const session = sessions.get(threadId) ?? new Session(threadId);
  sessions.set(threadId, session);
  return session;
}

on("thread.deleted", (threadId) => {
  sessions.get(threadId)?.terminal.dispose();
  sessions.delete(threadId);
});

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function theme(): ITheme {
  return {
    background: token("bg"),
    foreground: token("text"),
    cursor: token("accent"),
    cursorAccent: token("bg"),
    selectionBackground: `${token("accent")}55`,
    red: token("error"),
    green: token("ok"),
    yellow: token("warn"),
    blue: token("code-name"),
    magenta: token("code-keyword"),
    cyan: token("accent"),
  };
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const { terminal } of sessions.values()) terminal.options.theme = theme();
});

class Session {
  readonly terminal = new Terminal({
    fontFamily: token("mono"),
    fontSize: 12.5,
    scrollback: 5000,
    minimumContrastRatio: 4.5,
    theme: theme(),
    linkHandler: { activate: (_, address) => attempt(api.window.openLink(address)) },
  });
  readonly #element = document.createElement("div");
  readonly #fit = new FitAddon();
  readonly #inOrder = callQueue();
  readonly #threadId: string;
  #running = false;
  #wantsFocus = false;

  constructor(threadId: string) {
    this.#threadId = threadId;
    const { terminal } = this;
    terminal.loadAddon(this.#fit);
    // Both fail once the shell has ended, which the terminal then says.
    terminal.onData((keys) => {
      if (this.#running) this.#inOrder(() => api.terminal.write(threadId, keys)).catch(() => {});
      else if (keys === "\r") void this.#run();
    });
    terminal.onResize(({ cols, rows }) =>
      this.#inOrder(() => api.terminal.resize(threadId, cols, rows)).catch(() => {}),
    );
    terminal.attachCustomKeyEventHandler((event) => {
      if (event.type !== "keydown" || !event.ctrlKey || !event.shiftKey || event.code !== "KeyC") return true;
      event.preventDefault();
      if (terminal.hasSelection()) copy(terminal.getSelection());
      return false;
    });
  }

  /** Shows the terminal in a box until the returned function is called. */
  show(box: HTMLElement): () => void {
    box.append(this.#element);
    if (!this.terminal.element) {
      this.terminal.open(this.#element);
      this.#fit.fit();
      void this.#run();
    }
    if (this.#wantsFocus) this.focus();
    const sizes = new ResizeObserver(() => this.#fit.fit());
    sizes.observe(box);
    return () => {
      sizes.disconnect();
      this.#element.remove();
    };
  }

  /** Takes the keyboard now, or as soon as the terminal is shown. */
  focus() {
    this.#wantsFocus = !this.#element.isConnected;
    this.terminal.focus();
  }

  async #run() {
    const { terminal } = this;
    let ending = "The shell has ended.";
    this.#running = true;
    try {
      await this.#inOrder(() => api.terminal.start(this.#threadId, terminal.cols, terminal.rows));
      for (
        let output = await api.terminal.read(this.#threadId);
        output;
        output = await api.terminal.read(this.#threadId)
      ) {
        const bytes = Uint8Array.from(atob(output), (byte) => byte.charCodeAt(0));
        await new Promise<void>((drawn) => terminal.write(bytes, drawn));
      }
    } catch (error) {
      ending = `${messageOf(error)}.`;
    }
    this.#running = false;
    if (sessions.has(this.#threadId)) terminal.write(`\r\n${ending} Press Enter for a new one.\r\n`);
  }
}
