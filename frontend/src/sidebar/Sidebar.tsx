import "./sidebar.css";
import {
  CircleDot,
  Ellipsis,
  Folder,
  FolderPlus,
  GitBranch,
  Search,
  Settings,
  SquarePen,
  Terminal,
  Trash2,
} from "lucide-react";
import { useEffect, useState } from "react";
import { api, attempt } from "../bridge";
import type { store, threads } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { openSettings, orderedThreads, selectThread, useShell } from "../shell/state";
import { IconButton, Menu, TextField } from "../ui";
import { newThread, openProject, setSearch, useSidebar } from "./actions";
import { askToDelete, askToRemove, askToRename } from "./dialogs";

/** The ids of the threads that match, or undefined when nothing is being searched for. */
function useMatches(search: string) {
  const [matches, setMatches] = useState<string[]>();
  useEffect(() => {
    let current = true;
    if (search) void attempt(api.threads.search(search)).then((found) => current && setMatches(found));
    else setMatches(undefined);
    return () => {
      current = false;
    };
  }, [search]);
  return matches;
}

export function Sidebar() {
  const projects = useShell((state) => state.projects);
  const byId = useShell((state) => state.threads);
  const search = useSidebar((state) => state.search);
  const matches = useMatches(search?.trim() ?? "");
  const shown = orderedThreads({ projects, threads: byId }).filter((thread) => matches?.includes(thread.id) ?? true);
  return (
    <nav className="sidebar" aria-label="Projects and threads">
      <div className="sidebar-head">
        <CircleDot className="tone-accent" aria-hidden />
        <h1 className="grow">Porthole</h1>
        <IconButton
          icon={Search}
          label="Search"
          shortcut="Ctrl+K"
          pressed={search !== undefined}
          onClick={() => setSearch(search === undefined ? "" : undefined)}
        />
        <IconButton icon={SquarePen} label="New thread" shortcut="Ctrl+N" onClick={() => newThread()} />
      </div>
      {search !== undefined && (
        <TextField
          className="sidebar-search"
          label="Search the threads"
          placeholder="Titles and messages"
          hideLabel
          autoFocus
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && shown[0]) selectThread(shown[0].id);
            if (event.key === "Enter" || event.key === "Escape") {
              event.preventDefault();
              setSearch(undefined);
            }
          }}
        />
      )}
      <div className="sidebar-list">
        {projects.map((project) => {
          const own = shown.filter((thread) => thread.projectId === project.id);
          return (own.length > 0 || !matches) && <ProjectThreads key={project.id} project={project} threads={own} />;
        })}
        {matches?.length === 0 && <p className="sidebar-item muted">No thread mentions that.</p>}
      </div>
      <div className="sidebar-foot">
        <button type="button" className="sidebar-item muted" onClick={openProject}>
          <FolderPlus aria-hidden /> Add a project
        </button>
        <button type="button" className="sidebar-item muted" onClick={() => openSettings()}>
          <Settings aria-hidden /> Settings
        </button>
      </div>
    </nav>
  );
}

function ProjectThreads({ project, threads }: { project: store.Project; threads: threads.Thread[] }) {
  return (
    <div>
      <div className="sidebar-item sidebar-project muted" title={project.dir}>
        <Folder aria-hidden />
        <h2 className="grow truncate">{project.name}</h2>
        <Menu
          trigger={<IconButton icon={Ellipsis} label={`Actions for ${project.name}`} />}
          items={[
            { label: "New thread", icon: SquarePen, onSelect: () => newThread(project.id) },
            { label: "New thread in a worktree", icon: GitBranch, onSelect: () => newThread(project.id, true) },
            "separator",
            {
              label: "Remove the project…",
              icon: Trash2,
              danger: true,
              onSelect: () => askToRemove(project),
            },
          ]}
        />
      </div>
      {threads.map((thread) => (
        <ThreadItem key={thread.id} thread={thread} />
      ))}
      {threads.length === 0 && (
        <button type="button" className="sidebar-item muted" onClick={() => newThread(project.id)}>
          <SquarePen aria-hidden /> Start a thread
        </button>
      )}
    </div>
  );
}

const statusWords = { idle: "", working: "working", waiting: "waiting for you" };

function ThreadItem({ thread }: ThreadProps) {
  const selected = useShell((state) => state.selected === thread.id);
  const label = [thread.title, statusWords[thread.status]].filter(Boolean).join(", ");
  return (
    <button
      type="button"
      className="sidebar-item"
      aria-current={selected}
      aria-label={label}
      title={label}
      onClick={() => selectThread(thread.id)}
      onDoubleClick={() => askToRename(thread)}
      onKeyDown={(event) => event.key === "Delete" && askToDelete(thread)}
    >
      <span className="status-dot" data-status={thread.status} />
      <span className="grow truncate">{thread.title}</span>
      {thread.branch && <GitBranch className="muted" aria-hidden />}
      {thread.kind === "terminal" && <Terminal className="muted" aria-hidden />}
    </button>
  );
}
