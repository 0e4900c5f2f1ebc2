import { CircleAlert, CircleCheck, X } from "lucide-react";
import { create } from "zustand";
import { IconButton } from "./Button";

interface Toast {
  text: string;
  tone: "ok" | "error";
}

const mostShown = 3;
const okShownMs = 3000;
const useToasts = create<{ shown: Toast[] }>(() => ({ shown: [] }));

function dismiss(gone: Toast) {
  useToasts.setState(({ shown }) => ({ shown: shown.filter((each) => each !== gone) }));
}

/** Tells the person something briefly. An error stays until it is dismissed. */
export function toast(text: string, tone: Toast["tone"] = "ok") {
  const added = { text, tone };
  useToasts.setState(({ shown }) => ({
    shown: [...shown.filter((each) => each.text !== text), added].slice(-mostShown),
  }));
  if (tone === "ok") setTimeout(() => dismiss(added), okShownMs);
}

export function Toasts() {
  const shown = useToasts((state) => state.shown);
  return (
    // Stopping the event keeps a click on a toast from closing the dialog behind it.
    <div className="toasts vstack" aria-live="polite" onPointerDown={(event) => event.stopPropagation()}>
      {shown.map((each) => (
        <div key={each.text} className="toast" role={each.tone === "error" ? "alert" : "status"}>
          {each.tone === "error" ? <CircleAlert className="tone-error" /> : <CircleCheck className="tone-ok" />}
          <p className="grow">{each.text}</p>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(each)} />
        </div>
      ))}
    </div>
  );
}
