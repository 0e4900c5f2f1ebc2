import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { page } from "../bridge/api.gen";
import { WithFileLinks } from "../editor/FileLink";

/** A console line's words and objects. An object opens to its members. */
export function Values({ values, open = false }: { values: page.Value[]; open?: boolean }) {
  return (
    <ul className="values mono">
      {values.map((value, index) => (
        <Value key={index} value={value} startsOpen={open} />
      ))}
    </ul>
  );
}

function Value({ value: { key, text, members }, startsOpen }: { value: page.Value; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  const name = key && (
    <>
      <span className="value-key">{key}:</span>{" "}
    </>
  );
  if (!members) {
    return (
      <li className="value-plain">
        {name}
        <WithFileLinks text={text} />
      </li>
    );
  }
  return (
    <li>
      <button type="button" className="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight aria-hidden />
        <span className="truncate">
          {name}
          {text}
        </span>
      </button>
      {open && <Values values={members} />}
    </li>
  );
}
