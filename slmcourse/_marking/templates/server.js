// Keeps marks in the gradebook, through the server of `slm mark`.
function openStore() {
  async function ask(path, body) {
    const headers = { "Content-Type": "application/json" };
    const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
    let response;
    try {
      response = await fetch(path, options);
    } catch {
      throw new Error("slm mark is not answering. If it was stopped, start it again and repeat these marks.");
    }
    const reply = await response.json();
    if (!response.ok) throw new Error(reply);
    return reply;
  }
  return {
    html: (item) => ask(`item/${item.id}`),
    names: () => ask("names"),
    save: (item, mark) => ask(`mark/${item.id}`, { seen: item.saved, mark }),
    async saveCriterion(queue, criterion) {
      const now = await ask(`criterion/${queue.id}`, criterion);
      queue.rubric = now.rubric;
    },
    mayChange: () => true,
    restingState: () => ["All saved", ""],
  };
}
