import { useState } from "react";
import { api } from "../bridge";
import type { workbench } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { Fields } from "../shell/useSubmit";
import { TextField } from "../ui";
import { inBrowser } from "./state";

/** Lets the person point at an element, then choose what to assert about it. */
export async function addAssertion(threadId: string) {
  const suggestions = await inBrowser(api.recording.point(threadId));
  if (suggestions?.length) openDialog(<AssertionDialog threadId={threadId} suggestions={suggestions} />);
}

function AssertionDialog({ threadId, suggestions }: { threadId: string; suggestions: workbench.Suggestion[] }) {
  const [chosen, setChosen] = useState(0);
  const editable = suggestions[chosen]?.editable;

  function add(field: Fields) {
    const step = JSON.parse(suggestions[chosen]?.json ?? "{}");
    if (editable) step[editable.field] = field("edited");
    return api.recording.insert(threadId, 0, JSON.stringify(step));
  }

  return (
    <FormDialog title="Add an assertion" size="medium" submit="Add" onSubmit={add}>
      <div role="radiogroup" aria-label="What must be true" className="vstack">
        {suggestions.map((suggestion, index) => (
          <label key={suggestion.label} className="journey-choice">
            <input type="radio" name="assertion" checked={index === chosen} onChange={() => setChosen(index)} />
            <span>
              {suggestion.label}
              <span className="journey-step-detail muted small">{suggestion.text}</span>
            </span>
          </label>
        ))}
      </div>
      {editable && <TextField key={chosen} label={editable.label} name="edited" defaultValue={editable.value} />}
    </FormDialog>
  );
}
