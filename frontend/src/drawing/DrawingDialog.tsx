import "./drawing.css";
import { MoveUpRight, StickyNote, X } from "lucide-react";
import { type PointerEvent, useLayoutEffect, useRef, useState } from "react";
import { api, attempt, pictureUrl } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import { IconButton } from "../ui";
import { paint } from "./paint";

/** A drag that is shorter, in pixels, is a click. */
const shortestArrow = 12;

/** Lets the person draw arrows and notes on an area in a thread's draft. */
export async function drawOn(area: panes.DraggedArea) {
  const open = async () => {
    const { picture, marks } = await api.browser.drawing(area.threadId, area.attachmentId);
    const image = Object.assign(new Image(), { src: pictureUrl(picture) });
    await image.decode();
    openDialog(<DrawingDialog {...area} picture={image} drawn={marks} />);
  };
  await attempt(open());
}

function DrawingDialog(props: panes.DraggedArea & { picture: HTMLImageElement; drawn: panes.Mark[] }) {
  const { threadId, attachmentId, picture } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const notes = useRef<HTMLOListElement>(null);
  const [marks, setMarks] = useState(props.drawn);
  const [pending, setPending] = useState<panes.Mark & { start: panes.Spot }>();

  // A small area is enlarged, to leave room for words. A large one is only shown smaller.
  const { naturalWidth, naturalHeight } = picture;
  const shown = Math.min(Math.min(820, innerWidth - 110) / naturalWidth, (innerHeight - 340) / naturalHeight, 2);
  const scale = Math.max(1, shown * devicePixelRatio);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, picture, pending ? [...marks, pending] : marks, scale / shown);
  });
  useLayoutEffect(() => {
    if (marks.length > 0) notes.current?.querySelector<HTMLElement>("li:last-child input")?.focus();
  }, [marks.length]);

  function follow(event: PointerEvent, start?: panes.Spot) {
    const box = event.currentTarget.getBoundingClientRect();
    const within = (share: number) => Math.max(0, Math.min(share, 1));
    const to = { x: within((event.clientX - box.x) / box.width), y: within((event.clientY - box.y) / box.height) };
    start ??= to;
    const long = Math.hypot((to.x - start.x) * box.width, (to.y - start.y) * box.height) >= shortestArrow;
    return { start, from: long ? start : undefined, to, note: "" };
  }
  const save = () =>
    api.browser.draw(threadId, attachmentId, marks, canvas.current?.toDataURL("image/png").split(",")[1] ?? "");

  return (
    <FormDialog
      title="Draw on the area"
      description="Drag for an arrow, or click for a note. The area is in your message either way."
      size="large"
      submit="Done"
      onSubmit={save}
    >
      <div className="drawing">
        <canvas
          ref={canvas}
          role="img"
          aria-label="The area"
          width={Math.round(naturalWidth * scale)}
          height={Math.round(naturalHeight * scale)}
          style={{ width: naturalWidth * shown }}
          onMouseDown={(event) => event.preventDefault()}
          onPointerDown={(event) => {
            if (event.button !== 0) return;
            event.currentTarget.setPointerCapture(event.pointerId);
            setPending(follow(event));
          }}
          onPointerMove={(event) => pending && setPending(follow(event, pending.start))}
          onPointerUp={(event) => {
            if (!pending) return;
            const { from, to, note } = follow(event, pending.start);
            setMarks([...marks, { from, to, note }]);
            setPending(undefined);
          }}
        />
      </div>
      <ol ref={notes} className="drawing-notes">
        {marks.length === 0 && <li className="muted">Each arrow and note gets a line here, for your words.</li>}
        {marks.map((mark, index) => {
          const [Icon, name] = mark.from ? [MoveUpRight, `Arrow ${index + 1}`] : [StickyNote, `Note ${index + 1}`];
          return (
            <li key={index} className="hstack">
              <Icon className="muted" aria-hidden />
              <span className="muted">{index + 1}</span>
              <input
                className="input"
                aria-label={name}
                placeholder="What should happen here?"
                value={mark.note}
                onChange={(event) => setMarks(marks.with(index, { ...mark, note: event.target.value }))}
              />
              <IconButton icon={X} label={`Remove ${name}`} onClick={() => setMarks(marks.toSpliced(index, 1))} />
            </li>
          );
        })}
      </ol>
    </FormDialog>
  );
}
