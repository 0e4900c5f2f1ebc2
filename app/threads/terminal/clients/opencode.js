export const Porthole = async ({ $, client, directory }) => {
  const porthole = "porthole";
  const aborted = new Set();
  const turn = async (edge, id, input) => {
    if ((await client.session.get({ path: { id } })).data?.parentID) return {}; // a subagent
    const json = new Response(JSON.stringify({ session_id: id, cwd: directory, ...input }));
    const run = await $`${porthole} turn ${edge} < ${json}`.quiet().nothrow();
    return { text: run.text().trim(), failures: run.exitCode === 2 && `${run.stderr}` };
  };
  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = parts.find((part) => part.type === "text");
      const { text } = prompt ? await turn("start", sessionID, { prompt: prompt.text }) : {};
      if (text) prompt.text += `\n\n${text}`;
    },
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID;
      if (type === "session.error") aborted.add(id);
      if (type !== "session.idle") return;
      const { text, failures } = await turn("end", id, { status: aborted.delete(id) ? "aborted" : "" });
      const parts = [{ type: "text", text: failures }];
      if (failures) await client.session.promptAsync({ path: { id }, body: { parts } });
      else if (text) await client.tui.showToast({ body: { message: text, variant: "warning" } });
    },
  };
};
