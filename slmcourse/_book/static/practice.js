// A chapter's practice. Nothing is loaded or typeset until the reader asks for it.
"use strict";

{
  const folder = new URL("practice/", document.currentScript.src);
  let typesetting = Promise.resolve();
  let count = 0;
  const newId = () => `practice-${++count}`;

  function make(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  /** For the HTML that the build wrote. What a reader typed never comes here. */
  const written = (tag, innerHTML, attributes) => Object.assign(make(tag, attributes), { innerHTML });

  /** Typesets out of sight first, so that nobody sees or hears TeX. */
  function show(place, ...content) {
    const draft = make("div", { class: "practice-draft" }, ...content);
    typesetting = typesetting.then(async () => {
      place.append(draft);
      try {
        await MathJax.startup.promise;
        MathJax.typesetClear([place]);
        await MathJax.typesetPromise([draft]);
      } finally {
        for (const formula of draft.querySelectorAll(".practice-box [tabindex]")) formula.removeAttribute("tabindex");
        place.replaceChildren(...draft.childNodes);
      }
    }).catch(console.error);
    return typesetting;
  }

  function fold(summary, html) {
    const inside = make("div", { class: "practice-working" });
    const details = make("details", {}, make("summary", {}, summary), inside);
    details.addEventListener("toggle", () => show(inside, written("div", html)), { once: true });
    return details;
  }

  function boxes(part, letter) {
    return part.boxes.map(({ label, name }) => {
      // A phone's keypads for numbers lack the minus or the slash, so this asks for the full one.
      const box = make("input", {
        type: "text", inputmode: "text", enterkeyhint: "go",
        autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false",
      });
      if (name !== "…") box.ariaLabel = `Part ${letter}, ${name}`; // or else the label names it
      const place = make("span", { class: "visually-hidden" }, `Part ${letter}, `);
      return make("label", { class: "practice-box" }, place, written("span", label), box);
    });
  }

  function options(part) {
    const name = newId();
    return part.options.map((html, i) => {
      const [radio, letter] = [make("input", { type: "radio", name }), make("b", {}, "ABCDEFGH"[i])];
      return make("label", { class: "practice-option" }, radio, letter, " ", written("span", html));
    });
  }

  function judgeChoice(part, inputs) {
    const chosen = inputs.findIndex((input) => input.checked);
    if (chosen < 0) return { kind: "unreadable", box: 0, message: "Choose an option first." };
    if (chosen === part.answer) return { kind: "right" };
    return { kind: "slip", why: part.slips.find(({ answer }) => answer === chosen).why };
  }

  function inWords(part, verdict) {
    const no = make("b", {}, "Not right.");
    switch (verdict.kind) {
      case "right":
        return [make("b", {}, "Right.")];
      case "slip":
        return [no, part.options ? " " : " A likely slip: ", written("span", verdict.why)];
      case "rough":
        return ["That is close. Give a fraction, or three decimals."];
      case "unreadable":
        return [verdict.message];
    }
    const { values, right } = verdict;
    const read = values.map((value) => String(Number(value.toFixed(4))).replace("-", "−")).join(", ");
    const partly = right ? ` Of these, ${right} ${right > 1 ? "are" : "is"} right.` : "";
    return [no, ` Your answer was read as ${read}.${partly} Try again, or look at the working.`];
  }

  function answerForm(part, letter) {
    const status = make("div", { class: "practice-status", role: "status", id: newId() });
    const check = make("button", { "aria-label": `Check part ${letter}` }, "Check");
    const fields = part.options ? options(part) : boxes(part, letter);
    const form = make("form", {}, make("div", { class: "practice-fields" }, ...fields, check), status);
    const inputs = [...form.querySelectorAll("input")];
    const clear = () => {
      for (const input of inputs) input.ariaInvalid = null;
      return show(status);
    };
    for (const input of inputs) input.setAttribute("aria-describedby", status.id);
    form.addEventListener("input", () => status.hasChildNodes() && clear());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      clear();
      const verdict = part.options
        ? judgeChoice(part, inputs)
        : practiceAnswers.judge(part, inputs.map((input) => input.value));
      if (verdict.kind === "unreadable") {
        if (!part.options) inputs[verdict.box].ariaInvalid = "true";
        inputs[verdict.box].focus();
      }
      show(status, make("p", { "data-verdict": verdict.kind }, ...inWords(part, verdict)));
    });
    return form;
  }

  function partOf(part, index) {
    const letter = String.fromCharCode(97 + index);
    const [mark, prompt] = [make("b", { id: newId() }, `(${letter})`), written("div", part.prompt, { id: newId() })];
    const task =
      part.form === "written"
        ? make("p", { class: "practice-note" }, "Write your answer on paper, then compare.")
        : answerForm(part, letter);
    const working = fold(`${part.form === "written" ? "Solution" : "Working"} for (${letter})`, part.working);
    const group = { class: "practice-part", role: "group", "aria-labelledby": `${mark.id} ${prompt.id}` };
    return make("div", group, mark, make("div", {}, prompt, task, working));
  }

  async function showVersion(body, versions, index) {
    const { statement, figure, solvedFigure, parts } = versions[index];
    const pictured = (svg) => `<div class="practice-figure">${svg}</div>`;
    const content = [written("div", statement + pictured(figure)), ...parts.map(partOf)];
    if (solvedFigure) content.push(fold("The figure, with the solution of every part", pictured(solvedFigure)));
    if (versions.length > 1) {
      const which = `Version ${index + 1} of ${versions.length}`;
      const next = (index + 1) % versions.length;
      const another = make("button", { type: "button" }, next ? "Try another version" : "Back to the first version");
      another.addEventListener("click", async () => {
        await showVersion(body, versions, next);
        body.firstChild.focus({ preventScroll: true });
        body.parentNode.scrollIntoView();
      });
      content.unshift(make("p", { class: "practice-note", tabindex: -1 }, which));
      content.push(make("p", { class: "practice-another" }, another));
    }
    await show(body, ...content);
  }

  function load(problem, body) {
    const path = problem.dataset.problem.split("/").map(encodeURIComponent).join("/");
    const script = make("script", { src: new URL(`${path}.js`, folder) });
    script.addEventListener("load", () => showVersion(body, script.versions, 0));
    script.addEventListener("error", () => {
      script.remove();
      show(body, make("p", { role: "alert" }, "This problem could not be loaded. Close it and open it again."));
    });
    problem.append(script);
  }

  for (const problem of document.querySelectorAll(".practice-problem")) {
    const button = problem.querySelector("button");
    const body = make("div", { class: "practice-body", id: newId(), hidden: "" });
    problem.append(body);
    button.setAttribute("aria-controls", body.id);
    button.addEventListener("click", () => {
      body.hidden = !body.hidden;
      button.ariaExpanded = !body.hidden;
      if (!body.hidden && !problem.querySelector("script")) load(problem, body);
    });
    // The theme turns the page on the left and right arrows, which would lose the answers.
    body.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
    problem.parentNode.classList.add("practice-running");
  }
}
