import "./surfaces.css";

const stepMs = 150;
const spinning = new Set<HTMLElement>();
let timer: number | undefined;
let angle = 0;

function step() {
  angle = (angle + 45) % 360;
  for (const each of spinning) each.style.rotate = `${angle}deg`;
}

// A CSS animation, even one in steps, makes WebKit work 60 times a second: 15% of a core without a GPU.
function spin(element: HTMLElement) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  if (spinning.size === 0) timer = window.setInterval(step, stepMs);
  spinning.add(element);
  return () => {
    spinning.delete(element);
    if (spinning.size === 0) clearInterval(timer);
  };
}

export function Spinner({ label = "Working" }: { label?: string }) {
  return <span ref={spin} className="spinner" role="img" aria-label={label} />;
}
