import { CircleDot, FolderOpen } from "lucide-react";
import { openProject } from "../sidebar/actions";
import { Button, Empty } from "../ui";
import { Slot } from "./features";

export function Welcome() {
  return (
    <div className="welcome">
      <Empty
        icon={CircleDot}
        title="A browser beside your coding agent"
        actions={
          <>
            <Button variant="primary" icon={FolderOpen} onClick={openProject}>
              Open a project
            </Button>
            <Slot name="welcome" />
          </>
        }
      >
        Point at what is wrong, let the agent try its fix on the real page, and keep that as a journey to replay after
        every change.
      </Empty>
    </div>
  );
}
