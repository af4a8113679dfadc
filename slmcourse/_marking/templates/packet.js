// Keeps marks in the browser, and writes the file that `slm mark --merge` takes back.
function openStore(data, onChange) {
  const key = `slm marks ${data.packet} ${data.marker}`;
  const empty = () => ({ marks: {}, criteria: {}, isInFile: true });
  let kept = empty();
  let isKept = true;
  // Read afresh before each change, so that two tabs do not undo each other's work.
  function read() {
    try {
      if (isKept) kept = JSON.parse(localStorage.getItem(key)) ?? empty();
    } catch {
      isKept = false;
    }
  }
  function change(edit) {
    read();
    kept.isInFile = false;
    edit();
    try {
      localStorage.setItem(key, JSON.stringify(kept));
      isKept = true;
    } catch {
      isKept = false;
    }
  }
  const now = () => Date.now() / 1000;
  const withOwn = (queue) => {
    const own = kept.criteria[queue.id] ?? [];
    return [...queue.rubric.filter((c) => !own.some((mine) => mine.id === c.id)), ...own];
  };
  read();
  for (const queue of data.queues) {
    queue.rubric = withOwn(queue);
    for (const item of queue.items) {
      const own = kept.marks[item.id];
      if (own?.answer === item.answer && own.maximum === item.maximum) item.mark = own.mark;
    }
  }
  document.getElementById("download").onclick = () => {
    change(() => (kept.isInFile = true));
    const { packet, assignment, marker } = data;
    const file = { slm_marks: 1, packet, assignment, marker, criteria: kept.criteria, marks: Object.values(kept.marks) };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(file)], { type: "application/json" }));
    link.download = `${assignment}-${marker}-marks.json`;
    link.click();
    onChange();
  };
  return {
    html: async (item) => item.html,
    async save(item, mark) {
      const { id, answer, maximum } = item;
      change(() => (kept.marks[id] = { id, answer, maximum, mark, at: now() }));
      return mark;
    },
    async saveCriterion(queue, criterion) {
      const own = { id: criterion.id, text: criterion.text, points: criterion.points, changed_at: now() };
      change(() => {
        const list = (kept.criteria[queue.id] ??= []);
        const place = list.findIndex((c) => c.id === own.id);
        list[place < 0 ? list.length : place] = own;
      });
      queue.rubric = withOwn(queue);
    },
    mayChange: (queue, criterion) => (kept.criteria[queue.id] ?? []).some((c) => c.id === criterion.id),
    restingState() {
      if (kept.isInFile) return [Object.keys(kept.marks).length ? "All marks are in the file that you saved" : "", ""];
      if (!isKept) return ["NOT SAVED: this browser keeps nothing. Press Save marks before you leave.", "failed"];
      return ["Kept in this browser. Press Save marks to make the file to send back.", "waiting"];
    },
  };
}
