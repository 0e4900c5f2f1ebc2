import { CircleAlert, Ellipsis, KeyRound } from "lucide-react";
import { api } from "../bridge";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import type { Fields } from "../shell/useSubmit";
import { Button, IconButton, Menu, Row, Section, TextField, toast } from "../ui";
import { fileItems } from "./fileItems";
import { inBrowser, useJourneyList, useWorkbench } from "./state";

export function LoginList({ thread }: ThreadProps) {
  const { data: list } = useJourneyList(thread.id);
  const view = useWorkbench(thread.id);
  const actions = (
    <Button size="small" onClick={() => openDialog(<SaveSignIn threadId={thread.id} />)}>
      Save this sign-in…
    </Button>
  );
  return (
    <Section title="Logins" actions={actions}>
      {list?.logins.length === 0 && (
        <p className="muted">
          Record a sign-in and save it as a login. Agents and journeys can then use it without seeing the password.
        </p>
      )}
      {list?.logins.map((login) => (
        <Row
          key={login.file}
          title={login.name}
          detail={login.problem ?? login.description}
          {...(login.problem ? { icon: CircleAlert, tone: "warn" } : { icon: KeyRound })}
        >
          <Button
            size="small"
            variant="quiet"
            aria-label={`Sign in as ${login.name}`}
            disabled={Boolean(login.problem)}
            onClick={() => inBrowser(api.journeys.signIn(thread.id, login.name))}
          >
            Sign in
          </Button>
          <Menu
            align="end"
            trigger={<IconButton icon={Ellipsis} label={`More for ${login.name}`} />}
            items={fileItems(thread.id, login, view)}
          />
        </Row>
      ))}
    </Section>
  );
}

function SaveSignIn({ threadId }: { threadId: string }) {
  async function save(field: Fields) {
    const warnings = await api.journeys.saveSignIn(threadId, field("name"), field("proof"));
    for (const warning of warnings) toast(warning, "error");
  }
  return (
    <FormDialog
      title="Save this sign-in"
      description="For apps that sign in through another site. Sign in by hand in the browser first: the app's cookies and storage then go in your keyring."
      submit="Save login"
      onSubmit={save}
    >
      <TextField label="Name" name="name" placeholder="admin" required />
      <TextField
        label="Text that shows you are signed in"
        name="proof"
        placeholder="Sign out"
        hint="When it is no longer on this page, the sign-in has expired."
        required
      />
    </FormDialog>
  );
}
