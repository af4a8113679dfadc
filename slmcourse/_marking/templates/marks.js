// The marks on the page, and every change to them.
// An item has `mark`, which the page shows, and `saved`, which the store has confirmed.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const store = openStore(data, () => showStatus());
const NO_MARK = { points: null, criteria: null, comment: "", is_flagged: false };
const everyItem = data.queues.flatMap((own) => own.items);
const undoable = [];
let queue, item, names, isNewStep;
let saving = Promise.resolve();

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
