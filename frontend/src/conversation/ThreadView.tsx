import "./conversation.css";
import { Copy, Ellipsis, PanelRight, Pencil, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "../bridge";
import { Composer } from "../composer/Composer";
import { copy } from "../shell/clipboard";
import { Slot, type ThreadProps } from "../shell/features";
import { setLayout, useShell } from "../shell/state";
import { askToDelete, askToRename } from "../sidebar/dialogs";
import { IconButton, Menu } from "../ui";
import { Conversation } from "./Conversation";
import { Usage } from "./Usage";

function useBranch({ thread }: ThreadProps) {
  const [branch, setBranch] = useState(thread.branch);
  const idle = thread.status === "idle";
  // A turn may have switched branches.
  useEffect(() => void api.threads.branch(thread.id).then(setBranch, () => {}), [thread.id, idle]);
  return branch;
}

export function ThreadView({ thread }: ThreadProps) {
  const branch = useBranch({ thread });
  const toolsHidden = useShell((state) => state.layout.toolsHidden);
  return (
    <>
      <header className="column-head thread-head">
        <h2 className="truncate">{thread.title}</h2>
        <span className="mono muted grow truncate" title={thread.folder}>
          {branch}
        </span>
        <Slot name="threadStatus" thread={thread} />
        <Usage thread={thread} />
        <Menu
          align="end"
          trigger={<IconButton icon={Ellipsis} label="Thread actions" />}
          items={[
            { label: "Rename…", icon: Pencil, onSelect: () => askToRename(thread) },
            { label: "Copy the folder's path", icon: Copy, onSelect: () => copy(thread.folder) },
            "separator",
            { label: "Delete…", icon: Trash2, danger: true, onSelect: () => askToDelete(thread) },
          ]}
        />
        <IconButton
          icon={PanelRight}
          label={toolsHidden ? "Show the tools" : "Hide the tools"}
          shortcut="Ctrl+Shift+B"
          onClick={() => setLayout({ toolsHidden: !toolsHidden })}
        />
      </header>
      <Conversation thread={thread} />
      <Composer thread={thread} />
    </>
  );
}
