import type { browserpane } from "../bridge/api.gen";
import { Button, Dialog } from "../ui";

export function ConfirmProfile(props: { profile: browserpane.ProfileInfo; onUse(): void; onClose(): void }) {
  const { profile, onUse, onClose } = props;
  const confirm = () => {
    onClose();
    onUse();
  };
  return (
    <Dialog
      title={`Use the profile “${profile.name}”?`}
      description={profile.description || "It is marked “confirm before each use”."}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" onClick={confirm}>
            Use profile
          </Button>
        </>
      }
    />
  );
}
