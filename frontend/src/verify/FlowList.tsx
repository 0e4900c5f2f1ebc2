import { Ellipsis, Route } from "lucide-react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import type { workspace } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import { Code, count, Disclosure, IconButton, Menu, Row, Section, TextField, toast } from "../ui";
import { useVerify } from "./state";

const mostShown = 5;

export function FlowList({ thread }: ThreadProps) {
  const on = useVerify(thread.id)?.answer === "on";
  const { data: flows = [], reload } = useQuery(() => api.verify.flows(thread.id), [thread.id]);
  useEvent("verify.changed", reload);
  if (!on && flows.length === 0) return null;
  const rows = flows.map((flow) => <FlowRow key={flow.id} threadId={thread.id} flow={flow} />);
  return (
    <Section title="Remembered flows">
      {flows.length === 0 && <p className="muted">None yet. Use your app in the browser, or let the agent try it.</p>}
      <div>{rows.slice(0, mostShown)}</div>
      {rows.length > mostShown && (
        <Disclosure summary={`${rows.length - mostShown} older`}>{rows.slice(mostShown)}</Disclosure>
      )}
    </Section>
  );
}

interface FlowProps {
  threadId: string;
  flow: workspace.RememberedFlow;
}

function FlowRow({ threadId, flow }: FlowProps) {
  return (
    <Row icon={Route} title={flow.name} detail={count(flow.steps.length, "step")}>
      <Menu
        align="end"
        trigger={<IconButton icon={Ellipsis} label={`More for ${flow.name}`} />}
        items={[
          { label: "Make a journey…", onSelect: () => openDialog(<MakeJourney threadId={threadId} flow={flow} />) },
          { label: "Forget", danger: true, onSelect: () => attempt(api.verify.forgetFlow(threadId, flow.id)) },
        ]}
      />
    </Row>
  );
}

function MakeJourney({ threadId, flow }: FlowProps) {
  return (
    <FormDialog
      title="Make a journey"
      description="A journey is kept in the project, and fails unless its assertion holds."
      submit="Save"
      onSubmit={async (field) =>
        toast(`Saved ${await api.verify.saveFlow(threadId, flow.id, field("name"), field("expect"))}`)
      }
    >
      <TextField label="Name" name="name" required />
      <TextField label="Text that the page shows at the end" name="expect" placeholder="Such as: $18.00" required />
      <Code>{flow.steps.join("\n")}</Code>
    </FormDialog>
  );
}
