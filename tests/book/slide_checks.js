// What is wrong on each slide of an open deck, with every step shown: [slide, kind, what] each.
async () => {
  // Pixels on a screen that is 1280 wide. They are 18 and 13.5 points of a 13.33 inch slide.
  const [TEXT, LABEL] = [24, 18].map((pixels) => (pixels * innerWidth) / 1280 - 0.05);
  const problems = [];
  const frame = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const words = (element) => (element.textContent.trim() || element.alt || element.tagName).slice(0, 50);
  const isShown = (element) => element.checkVisibility() && !element.closest("mjx-assistive-mml, .live-status");

  function overflow(sheet, report) {
    const inside = (inner, outer) =>
      inner.left > outer.left - 3 && inner.right < outer.right + 3 && inner.top > outer.top - 3 && inner.bottom < outer.bottom + 3;
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    for (const element of sheet.querySelectorAll("h1, h2, p, li, pre, table, img, mjx-math, .equation, .live-stage *")) {
      if (!isShown(element) || element.parentElement.closest("svg") || element.matches("option")) continue;
      const box = element.getBoundingClientRect();
      const room = element.closest(".live, .column") ?? sheet;
      const { left, right } = (element.closest("div.math, .statement") ?? room).getBoundingClientRect();
      const { top, bottom } = room.getBoundingClientRect();
      const spills = element.matches("h1, h2, pre") && element.scrollWidth > element.clientWidth + 1;
      if (spills || !inside(box, { left, right, top, bottom }) || !inside(box, screen)) return report("overflow", words(element));
    }
  }

  // matplotlib draws each text with glyphs of 100 points, which it scales.
  function pictureType(image) {
    const [head, content] = image.src.split(",");
    if (!head.startsWith("data:image/svg")) return [];
    const drawing = atob(content);
    const [width, height] = drawing.match(/viewBox="0 0 ([\d.]+) ([\d.]+)"/).slice(1);
    const box = image.getBoundingClientRect();
    const pixelsPerPoint = Math.min(box.width / width, box.height / height);
    const texts = drawing.matchAll(/<!-- (.*?) -->\s*<g [^>]*scale\(([\d.]+) -[\d.]+\)/g);
    return [...texts].map(([, text, scale]) => [100 * scale * pixelsPerPoint, LABEL, `${text} in a figure`]);
  }

  function smallType(sheet, report) {
    const sizes = [...sheet.querySelectorAll(".picture img")].flatMap((image) => {
      const found = pictureType(image);
      return found.length || image.src.startsWith("data:") ? found : [[0, LABEL, "a picture that cannot be measured"]];
    });
    for (const element of sheet.querySelectorAll("*")) {
      const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
      if (!(hasText || element.matches("mjx-math, select")) || !isShown(element) || element.parentElement.closest("mjx-math")) continue;
      const block = element.closest(".live") ?? sheet;
      const scale = block.getBoundingClientRect().width / block.offsetWidth;
      const least = element.closest("footer, .number, .live") ? LABEL : TEXT;
      sizes.push([parseFloat(getComputedStyle(element).fontSize) * scale, least, words(element)]);
    }
    const [worst] = sizes.filter(([size, least]) => size < least).sort((a, b) => a[0] - b[0]);
    if (worst) report("small type", `${worst[2]}: ${worst[0].toFixed(1)} px, not ${worst[1].toFixed(1)}`);
  }

  // MathJax marks bad TeX with merror, and prints an unknown command in red.
  function brokenFormulas(slide, report) {
    for (const formula of slide.querySelectorAll(".math")) {
      const isBad = formula.querySelector("merror, mtext[mathcolor=red]") || !formula.querySelector("mjx-container");
      if (isBad) report("formula", words(formula));
    }
    const prose = slide.cloneNode(true);
    for (const other of prose.querySelectorAll(".math, pre, code")) other.remove();
    for (const stray of prose.textContent.match(/.{0,20}(\$|\\[a-zA-Z(\[]).{0,20}/g) ?? []) report("formula", stray);
  }

  for (const [index, slide] of Reveal.getSlides().entries()) {
    const report = (kind, what) => problems.push([index + 1, kind, what]);
    Reveal.slide(index, 0, slide.querySelectorAll(".fragment").length);
    if (slide.querySelector(".live")) await frame(); // it draws when it learns its size
    if (slide.querySelector(".live:not(.live-running)")) report("script", "the live figure did not start");
    if (slide.querySelector(".fragment:not(.visible)")) report("script", "a step stays hidden");
    overflow(slide.firstElementChild, report);
    smallType(slide.firstElementChild, report);
    brokenFormulas(slide, report);
  }
  return problems;
}
