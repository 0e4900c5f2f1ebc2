import { defineFeature } from "../shell/features";

export default defineFeature({
  shortcuts: [
    { keys: "Enter", label: "Send, or queue while the agent works" },
    { keys: "Shift+Enter", label: "New line" },
    { keys: "/", label: "One of the agent's commands" },
    { keys: "@", label: "Mention a file" },
  ],
});
