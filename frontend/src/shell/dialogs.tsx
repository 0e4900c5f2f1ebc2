import { Fragment, type ReactNode, useId } from "react";
import { create } from "zustand";
import { Button, Dialog, FormError, Spinner } from "../ui";
import { type Fields, useSubmit } from "./useSubmit";

const useOpenDialog = create<{ dialog?: ReactNode; turn: number }>(() => ({ turn: 0 }));

/** Shows a dialog apart from what opens it, which may be gone before it closes. It replaces any other shown this way. */
export function openDialog(dialog: ReactNode) {
  useOpenDialog.setState(({ turn }) => ({ dialog, turn: turn + 1 }));
}

export function closeDialog() {
  openDialog(undefined);
}

export function OpenedDialog() {
  const { dialog, turn } = useOpenDialog();
  return <Fragment key={turn}>{dialog}</Fragment>;
}

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  submit: string;
  danger?: boolean;
  size?: "small" | "medium" | "large";
  children?: ReactNode;
  /**
   * The dialog closes when this resolves, unless it gives "stay" or has opened another. An error is shown in it, and
   * nothing typed is lost.
   */
  onSubmit(field: Fields): unknown;
}

/** A form or a confirmation, for openDialog. */
export function FormDialog({ submit: label, danger, children, onSubmit, ...rest }: FormDialogProps) {
  const id = useId();
  const { submit, busy, error } = useSubmit(async (field) => {
    const { turn } = useOpenDialog.getState();
    if ((await onSubmit(field)) !== "stay" && useOpenDialog.getState().turn === turn) closeDialog();
  });
  const actions = (
    <>
      {busy && <Spinner />}
      <Button onClick={closeDialog}>Cancel</Button>
      <Button type="submit" form={id} variant={danger ? "danger" : "primary"} aria-disabled={busy}>
        {label}
      </Button>
    </>
  );
  return (
    <Dialog {...rest} holdsInput={Boolean(children)} actions={actions} onClose={closeDialog}>
      <form id={id} className="form" onSubmit={submit}>
        {children}
        <FormError text={error} />
      </form>
    </Dialog>
  );
}
