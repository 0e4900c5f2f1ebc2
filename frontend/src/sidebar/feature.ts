import { defineFeature } from "../shell/features";
import { newThread, openProject, setSearch, stepThread } from "./actions";
import { askToRename } from "./dialogs";

export default defineFeature({
  shortcuts: [
    { keys: "Ctrl+N", label: "New thread", order: -1, run: () => newThread() },
    { keys: "Ctrl+O", label: "Open a project", order: -1, run: openProject },
    { keys: "Ctrl+K", label: "Search the threads", order: -1, run: () => setSearch("") },
    { keys: "Ctrl+PageDown", label: "Next thread", order: -1, run: () => stepThread(1) },
    { keys: "Ctrl+PageUp", label: "Previous thread", order: -1, run: () => stepThread(-1) },
    { keys: "F2", label: "Rename the thread", order: -1, run: (thread) => thread && askToRename(thread) },
    { keys: "Delete", label: "Delete the thread that has the focus in the sidebar", order: -1 },
  ],
});
