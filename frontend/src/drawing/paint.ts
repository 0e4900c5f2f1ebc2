import type { panes } from "../bridge/api.gen";

// The text that goes with the picture calls this pink. A white edge sets it off from any page.
const ink = "#d6187f";
const font = (size: number) => `600 ${size}px "Inter Variable", sans-serif`;

/** Draws the picture and its marks. `unit` is how many of the canvas's pixels make one on the screen. */
export function paint(canvas: HTMLCanvasElement, picture: HTMLImageElement, marks: panes.Mark[], unit: number) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const [width, height] = [canvas.width / unit, canvas.height / unit];
  const place = ({ x, y }: panes.Spot) => ({ x: x * width, y: y * height });
  pen.setTransform(unit, 0, 0, unit, 0, 0);
  pen.drawImage(picture, 0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  for (const { from, to } of marks) if (from) arrow(pen, place(from), place(to));
  marks.forEach(({ from, to, note }, index) => {
    label(pen, `${index + 1}  ${note}`.trim(), place(from ?? to), width, height);
  });
}

function arrow(pen: CanvasRenderingContext2D, from: panes.Spot, to: panes.Spot) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  for (const side of [-0.5, 0.5]) {
    pen.moveTo(to.x, to.y);
    pen.lineTo(to.x - 14 * Math.cos(angle + side), to.y - 14 * Math.sin(angle + side));
  }
  for (const [strokeStyle, lineWidth] of [
    ["white", 6],
    [ink, 3],
  ])
    Object.assign(pen, { strokeStyle, lineWidth }).stroke();
}

/** It stays inside the picture, so a long note is cut. The message has all of it. */
function label(pen: CanvasRenderingContext2D, text: string, at: panes.Spot, width: number, height: number) {
  const [tall, padding] = [22, 7];
  pen.font = font(13);
  const letters = [...text].slice(0, 80);
  const shown = () => letters.join("") + (letters.join("") === text ? "" : "…");
  while (letters.length > 1 && pen.measureText(shown()).width > Math.min(width, 320) - 2 * padding) letters.pop();
  const wide = Math.max(tall, pen.measureText(shown()).width + 2 * padding);
  const x = Math.max(0, Math.min(at.x - tall / 2, width - wide));
  const y = Math.max(0, Math.min(at.y - tall / 2, height - tall));
  pen.beginPath();
  pen.roundRect(x, y, wide, tall, tall / 2);
  Object.assign(pen, { strokeStyle: "white", lineWidth: 3 }).stroke();
  Object.assign(pen, { fillStyle: ink }).fill();
  Object.assign(pen, { fillStyle: "white", textAlign: "center", textBaseline: "middle" });
  pen.fillText(shown(), x + wide / 2, y + tall / 2 + 1);
}
