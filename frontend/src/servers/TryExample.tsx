import { Coffee } from "lucide-react";
import { api, attempt } from "../bridge";
import { FormDialog, openDialog } from "../shell/dialogs";
import { showTool } from "../shell/state";
import { Button, TextField } from "../ui";

async function askForFolder() {
  const folder = await attempt(api.servers.exampleFolder());
  if (folder === undefined) return;
  openDialog(
    <FormDialog
      title="The example shop"
      description="A small tea shop to point at, break and replay. Porthole copies it to a new folder and starts it."
      submit="Copy and start"
      onSubmit={(field) => api.servers.tryExample(field("folder")).then(() => showTool("browser"))}
    >
      <TextField label="Folder" name="folder" defaultValue={folder} />
    </FormDialog>,
  );
}

export function TryExample() {
  return (
    <Button icon={Coffee} onClick={askForFolder}>
      Try the example shop
    </Button>
  );
}
