// Starts the slide show once the formulas are set, since an equation's lines are steps in it.
"use strict";

window.MathJax = {
  chtml: { matchFontHeight: false, scale: 1.02 }, // a hidden slide cannot be measured
  // The MathML for screen readers stays on: the presenter's notes show formulas by it.
  options: { enableMenu: false },
  startup: {
    elements: [".math"],
    pageReady: () => MathJax.startup.defaultPageReady().then(startShow),
  },
};

function startShow() {
  for (const equation of document.querySelectorAll(".in-steps")) {
    const lines = [...(equation.querySelector("mjx-itable")?.children ?? [])];
    for (const line of lines.slice(1)) line.classList.add("fragment");
  }
  document.querySelectorAll(".sheet footer").forEach((footer, i) => (footer.dataset.number = i + 1));
  document.querySelectorAll(".live").forEach(shareControls);
  Reveal.on("slidechanged", () => document.activeElement.blur());
  Reveal.on("pdf-ready", () => (document.documentElement.dataset.printable = ""));
  return Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    hash: true,
    hashOneBasedIndex: true,
    controlsTutorial: false,
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes],
  });
}

/**
 * A live figure gets the keys only from someone who tabs into it. After a click or a drag they
 * stay with the show, and a clicker's Page Up and Page Down always turn the slide.
 */
function shareControls(figure) {
  let byPointer = false;
  const release = () => document.activeElement.blur();
  figure.setAttribute("data-prevent-swipe", "");
  figure.addEventListener("pointerdown", () => (byPointer = true));
  for (const type of ["pointerup", "click", "change"]) {
    figure.addEventListener(type, ({ target }) => {
      const isOpenMenu = target.matches("select") && type !== "change";
      if (byPointer && !isOpenMenu) release();
    });
  }
  figure.addEventListener("keydown", (event) => {
    byPointer = false;
    event.stopPropagation();
    const action = { PageDown: Reveal.next, PageUp: Reveal.prev, Escape: release }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
