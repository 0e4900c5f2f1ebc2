// Shows the person what the agent is acting on. An animation changes nothing in the DOM, so the page does not notice.

let current: Animation | undefined;

export function highlight(element: Element): void {
  clearHighlight();
  const ring = { outlineStyle: "solid", outlineWidth: "2px", outlineOffset: "2px" };
  current = element.animate(
    [
      { ...ring, outlineColor: "#2fb8bd" },
      { ...ring, outlineColor: "#2fb8bd", offset: 0.7 },
      { ...ring, outlineColor: "#2fb8bd00" },
    ],
    { duration: 900, id: "porthole" },
  );
}

export function clearHighlight(): void {
  current?.cancel();
  current = undefined;
}
