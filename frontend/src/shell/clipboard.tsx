import { Copy } from "lucide-react";
import { api, attempt } from "../bridge";
import { IconButton, toast } from "../ui";

export function copy(text: string) {
  void attempt(api.window.copy(text).then(() => toast("Copied")));
}

/** `what` ends the button's name: "the command". */
export function CopyButton({ what, text }: { what: string; text: string }) {
  return <IconButton icon={Copy} label={`Copy ${what}`} onClick={() => copy(text)} />;
}
