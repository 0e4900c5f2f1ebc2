import {
  ArrowLeftRight,
  CircleAlert,
  Copy,
  Crosshair,
  File,
  Image,
  type LucideIcon,
  MessageSquare,
  Pencil,
  SquareArrowOutUpRight,
  SquareDashed,
  Terminal,
} from "lucide-react";
import { useState } from "react";
import { api, attempt, pictureUrl } from "../bridge";
import type { store } from "../bridge/api.gen";
import { drawOn } from "../drawing/DrawingDialog";
import { openInEditor, WithFileLinks } from "../editor/FileLink";
import { Button, Chip, Dialog, type Tone, toast } from "../ui";

const looks: Record<string, { icon: LucideIcon; tone?: Tone }> = {
  element: { icon: Crosshair, tone: "accent" },
  area: { icon: SquareDashed, tone: "accent" },
  error: { icon: CircleAlert, tone: "error" },
  request: { icon: ArrowLeftRight },
  image: { icon: Image },
  comment: { icon: MessageSquare },
  terminal: { icon: Terminal },
};

interface AttachmentChipProps {
  attachment: store.Attachment;
  /** The thread whose draft holds it. A sent attachment cannot be changed. */
  draftOf?: string;
}

export function AttachmentChip({ attachment, draftOf }: AttachmentChipProps) {
  const { id, kind, label, detail, text, pictures, option } = attachment;
  const [open, setOpen] = useState(false);
  const source = kind === "element" && /^\s*source: (.+)$/m.exec(text ?? "")?.[1];
  const copy = () => attempt(api.composer.copyForAgent(attachment).then(() => toast("Copied")));
  return (
    <>
      <Chip
        {...(looks[kind] ?? { icon: File })}
        label={label}
        detail={detail}
        thumbnail={pictures?.[0] && pictureUrl(pictures[0])}
        onClick={() => setOpen(true)}
        onRemove={draftOf ? () => attempt(api.composer.detach(draftOf, id)) : undefined}
      >
        {source && (
          <button
            type="button"
            className="chip-remove"
            aria-label="Open its source in your editor"
            title={`Open ${source} in your editor`}
            onClick={() => openInEditor(source)}
          >
            <SquareArrowOutUpRight aria-hidden />
          </button>
        )}
        {kind === "area" && draftOf && (
          <button
            type="button"
            className="chip-remove"
            aria-label={`Draw on ${label}`}
            title="Draw on it"
            onClick={() => drawOn({ threadId: draftOf, attachmentId: id })}
          >
            <Pencil aria-hidden />
          </button>
        )}
        {option && draftOf && (
          <label className="chip-option muted">
            <input
              type="checkbox"
              checked={option.checked}
              onChange={(event) => attempt(api.composer.setOption(draftOf, id, event.target.checked))}
            />
            {option.label}
          </label>
        )}
      </Chip>
      <Dialog
        open={open}
        size="large"
        title={label}
        description="This is what the agent gets."
        onClose={() => setOpen(false)}
        actions={
          <Button icon={Copy} onClick={copy}>
            Copy for an agent
          </Button>
        }
      >
        {pictures?.map((picture) => (
          <img key={picture} className="attachment-picture" src={pictureUrl(picture)} alt={label} />
        ))}
        {text && (
          <pre className="code-block attachment-text">
            <WithFileLinks text={text} />
          </pre>
        )}
      </Dialog>
    </>
  );
}
