import { Database } from "lucide-react";
import { api, attempt } from "../bridge";
import { Button, Row, toast } from "../ui";
import { useTurnSetup } from "./setup";

/** Offers to set "data", where the project has none and a SQLite file was found. */
export function DataOffer({ threadId }: { threadId: string }) {
  const file = useTurnSetup(threadId)?.foundSqlite;
  if (!file) return null;
  const set = () => attempt(api.turns.setSQLite(threadId, file).then(() => toast("Saved in .porthole/config.json")));
  return (
    <Row
      icon={Database}
      title={`Put ${file} back after each replay?`}
      detail="Steps that write can then be verified too."
      actions={
        <Button size="small" onClick={set}>
          Put it back
        </Button>
      }
    />
  );
}
