// Draws the present answer, its mark and the progress.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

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
