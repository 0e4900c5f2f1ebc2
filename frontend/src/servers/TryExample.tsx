import { Coffee } from "lucide-react";
import { type SyntheticEvent, useId, useState } from "react";
import { api, attempt, messageOf } from "../bridge";
import { showTool } from "../shell/state";
import { Button, Dialog, TextField } from "../ui";

export function TryExample() {
  const [folder, setFolder] = useState<string>();
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const form = useId();

  async function copy(event: SyntheticEvent) {
    event.preventDefault();
    setBusy(true);
    try {
      await api.servers.tryExample(folder ?? "");
      showTool("browser");
      close();
    } catch (error) {
      setProblem(messageOf(error));
    }
    setBusy(false);
  }

  function close() {
    setFolder(undefined);
    setProblem("");
  }

  return (
    <>
      <Button icon={Coffee} onClick={async () => setFolder(await attempt(api.servers.exampleFolder()))}>
        Try the example shop
      </Button>
      <Dialog
        open={folder !== undefined}
        title="The example shop"
        description="A small tea shop to point at, break and replay. Porthole copies it to a new folder and starts it."
        onClose={close}
        actions={
          <>
            <Button onClick={close}>Cancel</Button>
            <Button variant="primary" type="submit" form={form} disabled={busy}>
              Copy and start
            </Button>
          </>
        }
      >
        <form id={form} className="vstack" onSubmit={copy}>
          <TextField label="Folder" value={folder ?? ""} onChange={(event) => setFolder(event.target.value)} />
          {problem && (
            <p role="alert" className="tone-error">
              {problem}
            </p>
          )}
        </form>
      </Dialog>
    </>
  );
}
