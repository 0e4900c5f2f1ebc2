import { CircleAlert, Download, File, FolderOpen } from "lucide-react";
import { create } from "zustand";
import { api, attempt } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { copy } from "../shell/clipboard";
import { Button, IconButton, Menu } from "../ui";

/** The latest download that the person has looked at, by thread. */
const useSeen = create<Record<string, number>>(() => ({}));

const nameOf = ({ path }: panes.Download) => path.slice(path.lastIndexOf("/") + 1) || "Download failed";

/** It appears with the first download, and names the latest until it has been opened. */
export function Downloads({ view: { threadId, downloads } }: { view: panes.View }) {
  const seen = useSeen((all) => all[threadId]);
  const [latest] = downloads;
  if (!latest) return null;
  const news = (
    <Button
      className={`toolbar-button download-news ${latest.problem ? "tone-error" : ""}`}
      variant="quiet"
      icon={Download}
      aria-label={`Downloads: ${nameOf(latest)}`}
      title={nameOf(latest)}
    >
      <span className="truncate">{nameOf(latest)}</span>
    </Button>
  );
  return (
    <Menu
      align="end"
      onClose={() => useSeen.setState({ [threadId]: latest.seq })}
      trigger={seen === latest.seq ? <IconButton icon={Download} label="Downloads" /> : news}
      items={[
        ...downloads.map((download) => ({
          label: nameOf(download),
          hint: download.problem || "Copy its path",
          icon: download.problem ? CircleAlert : File,
          disabled: !download.path,
          onSelect: () => copy(download.path),
        })),
        "separator",
        { label: "Open the folder", icon: FolderOpen, onSelect: () => attempt(api.browser.showDownloads()) },
      ]}
    />
  );
}
