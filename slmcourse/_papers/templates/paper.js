// Runs once the formulas are set. Returns [problem, fault] for whatever cannot be printed.
function finish() {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  // Otherwise a line may begin with the comma that follows a formula.
  for (const formula of all("span.math:not(:has([display]))")) {
    const text = formula.nextSibling;
    if (!/^[,.;:?)]/.test(text?.data ?? "")) continue;
    formula.append(text.data[0]);
    text.deleteData(0, 1);
    formula.style.whiteSpace = "nowrap";
  }
  for (const options of all(".options")) {
    const tops = [...options.children].map(option => option.offsetTop);
    options.classList.toggle("long", Math.max(...tops) - Math.min(...tops) > 12);
  }
  // A problem that outgrows its page goes on overleaf, with its parts shared between the pages.
  for (let page of all(":is(.exam, .preview) section[data-id]")) {
    const height = parseFloat(getComputedStyle(page).minHeight) + 1;
    while (page.offsetHeight > height && all(".part", page).length > 1) {
      const next = page.cloneNode(false);
      next.innerHTML = `<h2><b>${page.dataset.number}</b> continued</h2>`;
      page.after(next);
      const moveLast = () => next.firstChild.after(page.lastElementChild);
      const minutes = root =>
        all(".part", root).map(part => Number(part.style.getPropertyValue("--minutes")));
      const sum = values => values.reduce((a, b) => a + b, 0);
      const total = sum(minutes(page));
      const isUneven = () => sum(minutes(next)) + minutes(page).at(-1) <= 0.65 * total;
      do moveLast();
      while (all(".part", page).length > 1 && (page.offsetHeight > height || isUneven()));
      page = next;
    }
  }
  const id = node => node.closest("section")?.dataset.id ?? "";
  const edge = document.body.getBoundingClientRect().right + 2;
  return [
    ...all("[data-mjx-error]").map(node => [id(node), `a formula is broken: ${node.dataset.mjxError}`]),
    ...all(".math:not(:has(mjx-container))").map(node => [id(node), "a formula is broken: a brace is open"]),
    ...all("mjx-math, table")
      .filter(node => node.getBoundingClientRect().right > edge)
      .map(node => [id(node), "a formula or a table is wider than the page"]),
  ];
}
