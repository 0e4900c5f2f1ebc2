import { KeyRound, UserRound } from "lucide-react";
import { useState } from "react";
import { api, attempt } from "../bridge";
import type { workspace } from "../bridge/api.gen";
import { closeDialog } from "../shell/dialogs";
import { ReplayOffer } from "../turn/ReplaySwitch";
import { Button, Dialog, Row, Spinner, seconds } from "../ui";

const starts: Record<string, string> = { shared: "with your browser's cookies and storage", login: "after its login" };

export function SavedDialog(props: { threadId: string; report: workspace.SaveReport; login: boolean }) {
  const [report, setReport] = useState(props.report);
  const [replaying, setReplaying] = useState(false);
  const { file, revision, replay, advice, signedOut, logins, start = "" } = report;
  const how = starts[start] ?? "from a clean start";
  const signIn = async (login: string) => {
    setReplaying(true);
    setReport((await attempt(api.recording.startSignedIn(props.threadId, file, revision, login))) ?? report);
    setReplaying(false);
  };
  const choice = (login: string, label: string) => (
    <Button size="small" aria-label={label} disabled={replaying} onClick={() => signIn(login)}>
      Use this
    </Button>
  );
  const actions = (
    <>
      {replaying && <Spinner label="Replaying" />}
      <Button variant={signedOut ? undefined : "primary"} autoFocus onClick={closeDialog}>
        Done
      </Button>
    </>
  );
  const atSignIn = signedOut && replay?.failure?.signInPage;
  return (
    <Dialog
      title={props.login ? "Login saved" : "Journey saved"}
      description={file}
      size={props.report.signedOut ? "medium" : undefined}
      actions={actions}
      onClose={closeDialog}
    >
      <div className="form">
        {replay?.failure ? (
          <p className="tone-error">
            It does not pass {how}. {replay.failure.message}
          </p>
        ) : (
          <p className="tone-ok">
            It passed {how}, in {seconds(replay?.ms ?? 0)}.
          </p>
        )}
        {advice && !atSignIn && <p>It probably needs {advice}.</p>}
        {signedOut && (
          <div>
            <p>{atSignIn ? "It has to start signed in:" : "If you were signed in, it has to start that way:"}</p>
            {logins.map((name) => (
              <Row
                key={name}
                icon={KeyRound}
                title={`Sign in as ${name} first`}
                actions={choice(name, `Use this login: ${name}`)}
              />
            ))}
            <Row
              icon={UserRound}
              title="Start as my browser is"
              detail="It passes only while you are signed in here. For CI, record a sign-in and save it as a login."
              actions={choice("", "Use this browser's sign-in")}
            />
          </div>
        )}
        {props.report.notes.map((note) => (
          <p key={note} className="muted small">
            {note}
          </p>
        ))}
        {!props.login && !signedOut && <ReplayOffer threadId={props.threadId} />}
      </div>
    </Dialog>
  );
}
