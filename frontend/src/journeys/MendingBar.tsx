import { ArrowRight, Check, Ellipsis, FastForward, Minus, RotateCcw, StepForward, Wrench, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, attempt } from "../bridge";
import type { workbench } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import { Button, IconButton, Menu, Spinner } from "../ui";
import { StepDialog } from "./StepDialog";
import { useWorkbench } from "./state";

export function MendingBar({ thread: { id } }: ThreadProps) {
  const view = useWorkbench(id);
  if (!view?.mending) return null;
  const { name, file, next, steps, failure } = view.mending;
  const running = Boolean(view.replaying);
  const stuck = running || next > steps.length;
  const patched = steps.some((step) => step.patched);
  const end = () => api.mending.end(id);
  const confirmEnd = (
    <FormDialog
      title="Drop the patches?"
      description={`They are not in ${file}.`}
      submit="Drop"
      danger
      onSubmit={end}
    />
  );
  return (
    <section className="journey-bar" aria-label="Mending">
      <div className="journey-bar-head">
        <Wrench className="tone-accent" aria-hidden />
        <span className="grow truncate">Mending {name}</span>
        {running && (
          <Button size="small" onClick={() => attempt(api.journeys.interrupt(id))}>
            Interrupt
          </Button>
        )}
        <IconButton
          icon={StepForward}
          label="Run one step"
          disabled={stuck}
          onClick={() => attempt(api.mending.advance(id, 0))}
        />
        <IconButton
          icon={FastForward}
          label="Run to the end"
          disabled={stuck}
          onClick={() => attempt(api.mending.advance(id, -1))}
        />
        <IconButton
          icon={RotateCcw}
          label="Start again"
          disabled={running}
          onClick={() => attempt(api.mending.start(id, file, 0))}
        />
        <IconButton icon={X} label="Stop mending" onClick={() => (patched ? openDialog(confirmEnd) : attempt(end()))} />
      </div>
      <ol className="journey-steps" aria-label={`Steps of ${name}`}>
        {steps.map((step, index) => (
          <MendingStep key={index} threadId={id} step={step} n={index + 1} next={next} running={running} />
        ))}
      </ol>
      {failure && (
        <div role="alert" className="small">
          <p className="tone-error">{failure.message}</p>
          {Boolean(failure.candidates?.length) && <p className="muted">Nearest: {failure.candidates?.join(", ")}</p>}
        </div>
      )}
      {patched && (
        <div className="journey-bar-head">
          <span className="grow truncate muted">The patches are not in the file yet.</span>
          <Button size="small" disabled={running} onClick={() => attempt(api.mending.drop(id))}>
            Drop patches
          </Button>
          <Button size="small" variant="primary" disabled={running} onClick={() => attempt(api.mending.keep(id))}>
            Keep patches
          </Button>
        </div>
      )}
    </section>
  );
}

interface MendingStepProps {
  threadId: string;
  step: workbench.MendingStep;
  n: number;
  next: number;
  running: boolean;
}

function MendingStep({ threadId, step, n, next, running }: MendingStepProps) {
  const row = useRef<HTMLLIElement>(null);
  const current = n === next;
  useEffect(() => {
    if (current) row.current?.scrollIntoView({ block: "nearest" });
  }, [current]);

  async function patchAndTry(json: string) {
    await api.mending.patch(threadId, n, json);
    void attempt(api.mending.advance(threadId, 0));
  }
  const patch = <StepDialog title={`Patch step ${n}`} submit="Patch and try" json={step.json} onSubmit={patchAndTry} />;

  return (
    <li ref={row} aria-current={current ? "step" : undefined}>
      <span className="journey-step-number muted">{n}</span>
      <span className="journey-step-mark">
        {current && running ? <Spinner /> : <Mark status={step.status} current={current} />}
      </span>
      <span className="grow">
        {step.text} {step.detail && <span className="muted">{step.detail}</span>}
      </span>
      {step.patched && <span className="journey-tag">patched</span>}
      <Menu
        align="end"
        trigger={<IconButton icon={Ellipsis} label={`More for step ${n}`} disabled={running} />}
        items={[
          { label: "Patch…", onSelect: () => openDialog(patch) },
          n > next && { label: "Run to here", onSelect: () => attempt(api.mending.advance(threadId, n)) },
          !current && { label: "Jump here", onSelect: () => attempt(api.mending.jump(threadId, n)) },
        ]}
      />
    </li>
  );
}

function Mark({ status, current }: { status?: string; current: boolean }) {
  if (status === "failed") return <X className="tone-error" role="img" aria-label="failed" />;
  if (current) return <ArrowRight className="tone-accent" role="img" aria-label="next" />;
  if (status === "passed") return <Check className="tone-ok" role="img" aria-label="passed" />;
  return status ? <Minus className="muted" role="img" aria-label={status} /> : null;
}
