import { api, useQuery } from "../bridge";
import { defineFeature } from "../shell/features";
import { useSubmit } from "../shell/useSubmit";
import { Button, FormError, Section, TextField, toast } from "../ui";

function EditorSettings() {
  const { data } = useQuery(() => api.editor.choice(), []);
  const { submit, error } = useSubmit((field) => api.editor.choose(field("command")).then(() => toast("Saved")));
  if (!data) return null;
  return (
    <Section title="Editor" description="Paths and stack lines open in it.">
      <form className="hstack editor-form" onSubmit={submit}>
        <TextField
          className="grow"
          label="Command"
          name="command"
          defaultValue={data.command}
          placeholder={data.found || "None was found"}
        />
        <Button type="submit">Save</Button>
      </form>
      <FormError text={error} />
      <p className="muted small">
        A name such as <code>zed</code> is enough for a well-known editor. One that runs in a terminal needs that too:{" "}
        <code>{"kitty nvim +{line} {file}"}</code>
      </p>
    </Section>
  );
}

export default defineFeature({ settingsSections: [{ page: "Editor", order: 500, component: EditorSettings }] });
