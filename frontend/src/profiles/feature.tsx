import { Download, Ellipsis, Pencil, Plus, Trash2, Upload, UserLock, UserRound, UsersRound } from "lucide-react";
import { api, attempt, useQuery } from "../bridge";
import type { browserpane } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import { defineFeature } from "../shell/features";
import { Button, IconButton, Menu, type MenuItem, Row, Section, toast } from "../ui";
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
  const edit = (profile?: browserpane.ProfileInfo) => openDialog(<ProfileForm profile={profile} onSaved={reload} />);
  const askToDelete = (name: string) =>
    openDialog(
      <FormDialog
        title={`Delete “${name}”?`}
        description="Its cookies, storage and sign-ins go for good. Threads that use it return to the shared profile."
        submit="Delete profile"
        danger
        onSubmit={() => api.profiles.delete(name).finally(reload)}
      />,
    );
  return (
    <Section
      title="Profiles"
      description="Each has its own cookies and storage, so that an admin and a customer can be signed in side by side."
      actions={
        <Button size="small" icon={Plus} onClick={() => edit()}>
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
              first={[{ label: "Edit…", icon: Pencil, onSelect: () => edit(profile) }]}
              last={[
                "separator",
                { label: "Delete…", icon: Trash2, danger: true, onSelect: () => askToDelete(profile.name) },
              ]}
            />
          }
        />
      ))}
    </Section>
  );
}

export default defineFeature({ settingsSections: [{ page: "Browser", order: 20, component: Profiles }] });
