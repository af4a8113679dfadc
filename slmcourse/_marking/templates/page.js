// An item has `mark`, which the page shows, and `saved`, which the store has confirmed.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const store = openStore(data, () => showStatus());
const NO_MARK = { points: null, criteria: null, comment: "", is_flagged: false };
const everyItem = data.queues.flatMap((own) => own.items);
const undoable = [];
let queue, item, names, isNewStep;
let saving = Promise.resolve();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function priced(own, one, mark) {
  if (!mark.criteria) return mark;
  const total = own.rubric.filter((c) => mark.criteria.includes(c.id)).reduce((sum, c) => sum + c.points, 0);
  return { ...mark, points: Math.round(1e6 * Math.min(Math.max(total, 0), one.maximum)) / 1e6 };
}

function reprice(own) {
  for (const one of own.items) {
    one.mark = priced(own, one, one.mark);
    one.saved = priced(own, one, one.saved ?? one.mark);
  }
}

const content = (mark) => JSON.stringify([mark.points, mark.criteria, mark.comment, mark.is_flagged]);
const isUnsaved = (one) => content(one.mark) !== content(one.saved);
const isDone = (one, mark) =>
  mark.points === null ? one.auto != null && mark.comment !== "" : mark.points <= one.maximum;
const isOpen = (one) => !isDone(one, one.mark) && !one.mark.is_flagged;

// Either decimal mark. NaN for anything else.
function numberIn(field) {
  const text = field.value.trim().replace("−", "-").replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

function complain(field, words) {
  for (const marked of document.querySelectorAll("[aria-invalid]")) marked.removeAttribute("aria-invalid");
  field?.setAttribute("aria-invalid", "true");
  $("problem").textContent = words ?? "";
  showStatus();
}

// Saving

function save(one) {
  saving = saving.then(async () => {
    if (!isUnsaved(one)) return void (one.error = null);
    try {
      one.saved = await store.save(one, one.mark);
      one.error = null;
      if (!isUnsaved(one)) one.mark = one.saved;
    } catch (error) {
      one.error = error.message;
    }
  });
  saving.then(showStatus);
}

function change(fields) {
  if (isNewStep) undoable.push({ queue, item, mark: item.mark });
  isNewStep = false;
  item.mark = priced(queue, item, { ...item.mark, ...fields });
  save(item);
  showStatus();
}

function tick(criterion) {
  const ticked = new Set(item.mark.criteria);
  if (!ticked.delete(criterion.id)) ticked.add(criterion.id);
  change({ criteria: [...ticked].sort() });
  showMark();
}

function typePoints() {
  const points = numberIn($("points"));
  if ($("points").value.trim() === "") change({ points: null, criteria: null });
  else if (points >= 0 && points <= item.maximum) change({ points, criteria: null });
  else {
    // "25" passes through "2", which must not stay behind as the mark.
    change({ points: item.beforeTyping.points, criteria: item.beforeTyping.criteria });
    showTicks();
    return complain($("points"), `Give a number from 0 to ${item.maximum}.`);
  }
  showTicks();
  complain(null);
}

async function saveCriterion(criterion, field) {
  const points = numberIn(field);
  const own = queue;
  if (!points || Math.abs(points) > item.maximum) {
    complain(field, `Give a number from −${item.maximum} to ${item.maximum}, other than 0.`);
    return false;
  }
  const attempt = saving.then(() => store.saveCriterion(own, { ...criterion, points }));
  saving = attempt.then(() => reprice(own), () => {});
  try {
    await attempt;
  } catch (error) {
    complain(field, error.message);
    return false;
  }
  await saving;
  showRubric();
  showMark();
  showJump();
  return true;
}

async function addCriterion() {
  const text = $("new-text").value.trim();
  if (!text) return complain($("new-text"), "Say what the criterion is for.");
  const id = `added-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  if (await saveCriterion({ id, text }, $("new-points"))) {
    $("new-text").value = $("new-points").value = "";
    $("adding").open = false;
    $("work").focus();
  }
}

function undo() {
  const step = undoable.pop();
  if (!step) return;
  step.item.mark = priced(step.queue, step.item, step.mark);
  save(step.item);
  show(step.queue, step.item);
}

// Moving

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

// Showing

function load(one) {
  one.loading ??= store.html(one).catch((error) => {
    one.loading = null;
    throw error;
  });
  return one.loading;
}

function show(own, one) {
  const isOtherQueue = own !== queue;
  [queue, item, isNewStep] = [own, one, true];
  if (isOtherQueue) {
    $("queue").value = own.id;
    $("title").textContent = own.title;
    $("prompt").innerHTML = own.prompt;
    $("model").innerHTML = own.model ?? "";
    $("model-box").hidden = $("adding").hidden = !own.is_question;
    showRubric();
    showJump();
  }
  const place = own.items.indexOf(one);
  $("jump").selectedIndex = place;
  $("label").textContent = `${one.label ?? "Answer"} · ${place + 1} of ${own.items.length}`;
  if ($("names")?.checked) $("label").append(` · ${names[one.id]}`);
  $("maximum").textContent = `of ${one.maximum}${one.auto != null ? `; automatic: ${one.auto}` : ""}`;
  $("answer").textContent = "Loading…";
  load(one).then(
    (html) => {
      if (one !== item) return;
      $("answer").innerHTML = html;
      $("work").scrollTop = 0;
      one.isShown = true;
    },
    (error) => one === item && ($("answer").textContent = error.message),
  );
  const later = own.items.slice(place + 1);
  for (const ahead of [...later.slice(0, 1), ...later.filter(isOpen).slice(0, 3)]) load(ahead).catch(() => {});
  showMark();
}

function showRubric() {
  const rows = queue.rubric.map((criterion, index) => {
    const words = element("span", criterion.html ? { innerHTML: criterion.html } : { textContent: criterion.text });
    const box = element("input", { type: "checkbox", onchange: () => tick(criterion) });
    const key = index < 10 ? [element("kbd", {}, String((index + 1) % 10))] : [];
    const points = element("input", { className: "number", value: criterion.points });
    points.ariaLabel = `Points of criterion ${index + 1}, for everyone`;
    points.readOnly = !store.mayChange(queue, criterion);
    points.onchange = () => saveCriterion(criterion, points);
    return element("li", {}, element("label", {}, box, ...key, words), points);
  });
  $("criteria").replaceChildren(...rows);
}

function showTicks() {
  $("criteria").querySelectorAll("[type=checkbox]").forEach((box, index) => {
    box.checked = item.mark.criteria?.includes(queue.rubric[index].id) ?? false;
  });
}

function showMark() {
  showTicks();
  item.beforeTyping = item.mark;
  $("points").value = item.mark.points ?? "";
  $("comment").value = item.mark.comment;
  $("flag").checked = item.mark.is_flagged;
  showComments();
  complain(null);
}

function showComments() {
  const counts = new Map();
  for (const { mark } of queue.items.filter((one) => one !== item && one.mark.comment)) {
    counts.set(mark.comment, (counts.get(mark.comment) ?? 0) + 1);
  }
  // What has been typed so far narrows the list, if it is part of any of them.
  const all = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const typed = item.mark.comment;
  const fitting = typed ? all.filter((text) => text !== typed && text.toLowerCase().includes(typed.toLowerCase())) : [];
  const buttons = (fitting.length ? fitting : all.filter((text) => !typed.includes(text))).slice(0, 5).map((text) => {
    const onclick = () => {
      change({ comment: typed && !fitting.length ? `${typed}\n\n${text}` : text });
      showMark();
      $("work").focus();
    };
    return element("button", { onclick, title: text }, text);
  });
  $("reuse").replaceChildren(...buttons);
  $("reuse-box").hidden = !buttons.length;
}

function jumpLabel(one, index) {
  const state = one.error ? "NOT SAVED" : one.saved.is_flagged ? "flagged" : (one.saved.points ?? "–");
  return `${index + 1}. ${one.label ?? "Answer"}: ${state}`;
}

function showJump() {
  $("jump").replaceChildren(...queue.items.map((one, index) => new Option(jumpLabel(one, index))));
  $("jump").selectedIndex = queue.items.indexOf(item);
}

function showStatus() {
  const failed = everyItem.filter((one) => one.error);
  let [words, kind] = store.restingState();
  if (everyItem.some(isUnsaved)) [words, kind] = ["Saving…", "waiting"];
  if ($("problem").textContent) [words, kind] = ["This entry is not saved", "failed"];
  if (failed.length) [words, kind] = [`NOT SAVED (${failed.length}): ${failed.at(-1).error}`, "failed"];
  if ($("status").textContent !== words) Object.assign($("status"), { textContent: words, className: kind });
  $("retry").hidden = !failed.length;
  $("undo").disabled = !undoable.length;
  $("by").textContent = item.saved.marker && !isUnsaved(item) ? `by ${item.saved.marker}` : "";
  const done = (own) => own.items.filter((one) => isDone(one, one.saved) && !one.saved.is_flagged).length;
  const flagged = queue.items.filter((one) => one.saved.is_flagged).length;
  Object.assign($("progress"), { max: queue.items.length, value: done(queue) });
  $("count").textContent = `${done(queue)} of ${queue.items.length} done${flagged ? `, ${flagged} flagged` : ""}`;
  data.queues.forEach((own, index) => ($("queue")[index].text = `${own.title} (${done(own)}/${own.items.length})`));
  queue.items.forEach((one, index) => {
    const label = jumpLabel(one, index);
    if ($("jump")[index].text !== label) $("jump")[index].text = label;
  });
}

// Keys and buttons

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
