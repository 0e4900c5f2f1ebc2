import { Download, Ellipsis, Pencil, Plus, Trash2, Upload, UserLock, UserRound, UsersRound } from "lucide-react";
import { useState } from "react";
import { api, attempt, useQuery } from "../bridge";
import type { browserpane } from "../bridge/api.gen";
import { defineFeature } from "../shell/features";
import { Button, Dialog, IconButton, Menu, type MenuItem, Row, Section, toast } from "../ui";
import { ProfileForm } from "./ProfileForm";

function ProfileMenu({ name, first = [], last = [] }: { name: string; first?: MenuItem[]; last?: MenuItem[] }) {
  const report = async (outcome: Promise<string>) => {
    const said = await attempt(outcome);
    if (said) toast(said);
  };
  return (
    <Menu
      align="end"
      trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}
      items={[
        ...first,
        { label: "Import cookies…", icon: Upload, onSelect: () => report(api.profiles.importCookies(name)) },
        {
          label: "Export cookies…",
          hint: "The file signs in whoever has it",
          icon: Download,
          onSelect: () => report(api.profiles.exportCookies(name)),
        },
        ...last,
      ]}
    />
  );
}

function Profiles() {
  const { data: profiles = [], reload } = useQuery(() => api.profiles.list(), []);
  const [editing, setEditing] = useState<browserpane.ProfileInfo>();
  const [deleting, setDeleting] = useState("");
  const close = () => {
    setEditing(undefined);
    setDeleting("");
    reload();
  };
  return (
    <Section
      title="Profiles"
      description="Each has its own cookies and storage, so that an admin and a customer can be signed in side by side."
      actions={
        <Button size="small" icon={Plus} onClick={() => setEditing({ name: "", description: "", confirm: false })}>
          New profile
        </Button>
      }
    >
      <Row
        icon={UsersRound}
        title="Shared"
        detail="What every thread starts with"
        actions={<ProfileMenu name="shared" />}
      />
      {profiles.map((profile) => (
        <Row
          key={profile.name}
          icon={profile.confirm ? UserLock : UserRound}
          title={profile.name}
          detail={[profile.description, profile.confirm && "Confirm before each use"].filter(Boolean).join(" · ")}
          actions={
            <ProfileMenu
              name={profile.name}
              first={[{ label: "Edit…", icon: Pencil, onSelect: () => setEditing(profile) }]}
              last={[
                "separator",
                { label: "Delete…", icon: Trash2, danger: true, onSelect: () => setDeleting(profile.name) },
              ]}
            />
          }
        />
      ))}
      {editing && <ProfileForm profile={editing} onClose={close} />}
      {deleting && (
        <Dialog
          title={`Delete “${deleting}”?`}
          description="Its cookies, storage and sign-ins go for good. Threads that use it return to the shared profile."
          onClose={close}
          actions={
            <>
              <Button onClick={close}>Cancel</Button>
              <Button variant="danger" onClick={() => attempt(api.profiles.delete(deleting)).then(close)}>
                Delete profile
              </Button>
            </>
          }
        />
      )}
    </Section>
  );
}

export default defineFeature({ settingsSections: [{ page: "Browser", order: 20, component: Profiles }] });
