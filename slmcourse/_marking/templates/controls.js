// Moving between answers, the keys and buttons, and the start.
function finish() {
  if ($("problem").textContent || !item.isShown) return;
  // With a rubric, no tick means 0. Without one, an empty field means not yet.
  if (queue.rubric.length && item.mark.points === null && !item.mark.is_flagged) change({ criteria: [] });
  const place = queue.items.indexOf(item);
  const later = queue.items.slice(place + 1);
  const next = queue.is_optional ? later[0] : [...later, ...queue.items.slice(0, place)].find(isOpen);
  const other = data.queues.find((own) => own !== queue && !own.is_optional && own.items.some(isOpen));
  if (next) show(queue, next);
  else if (other) show(other, other.items.find(isOpen));
  else show(queue, item);
  $("work").focus();
}

function step(by) {
  const next = queue.items[queue.items.indexOf(item) + by];
  if (next) show(queue, next);
}

function enter(field) {
  field.focus();
  field.select?.();
}

function openQueue(own) {
  show(own, own.items.find(isOpen) ?? own.items.find((one) => one.mark.is_flagged) ?? own.items[0]);
}

const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  a: () => queue.is_question && (($("adding").open = true), enter($("new-text"))),
  c: () => $("comment").focus(),
  f: () => $("flag").click(),
  p: () => enter($("points")),
  q: () => openQueue(data.queues[(data.queues.indexOf(queue) + 1) % data.queues.length]),
  r: () => $("reuse").firstChild?.focus(),
  u: undo,
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = target.matches("textarea, input:not([type])");
  let action;
  if (key === "Escape") action = () => $("work").focus();
  else if (key === "Enter") {
    if (event.shiftKey || target.matches("button, summary, a")) return;
    action = event.repeat ? () => {} : finish;
    if (target.closest("#adding")) action = addCriterion;
    if (target.matches("#criteria .number")) action = () => $("work").focus();
  } else if (isTyping || (target.matches("select") && key.startsWith("Arrow"))) return;
  else if (/^\d$/.test(key)) {
    if (!queue.rubric.length) return enter($("points"));
    const criterion = queue.rubric[(Number(key) + 9) % 10];
    action = () => criterion && tick(criterion);
  } else action = KEYS[key] ?? KEYS[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

// After a click the keys must mark again, and not press the same button once more.
for (const [id, action] of Object.entries({
  next: finish,
  undo,
  back: () => step(-1),
  skip: () => step(1),
  clear: () => (change(NO_MARK), showMark()),
  retry: () => everyItem.filter((one) => one.error).forEach(save),
})) {
  $(id).onclick = (event) => (action(), event.detail && $("work").focus());
}
$("add").onclick = addCriterion;
$("points").oninput = typePoints;
$("points").onfocus = () => $("problem").textContent || (item.beforeTyping = item.mark);
$("comment").oninput = () => (change({ comment: $("comment").value }), showComments());
$("flag").onchange = () => change({ is_flagged: $("flag").checked });
$("queue").onchange = () => openQueue(data.queues[$("queue").selectedIndex]);
$("jump").onchange = () => show(queue, queue.items[$("jump").selectedIndex]);
if ($("names")) $("names").onchange = async () => ((names ??= await store.names()), show(queue, item));
addEventListener("beforeunload", (event) => {
  if (everyItem.some(isUnsaved) || store.restingState()[1] === "failed") event.preventDefault();
});

data.queues.forEach(reprice);
$("queue").append(...data.queues.map((own) => new Option(own.title, own.id)));
openQueue(data.queues.find((own) => !own.is_optional && own.items.some(isOpen)) ?? data.queues[0]);
$("work").focus();
