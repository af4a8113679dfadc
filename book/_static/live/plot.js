// A panel with axes. It is drawn at its size in pixels, so that text is as large on a phone.

import { format, html, svg } from "./dom.js";
import { clamp, steps } from "./numbers.js";

const PAD = { left: 46, right: 10, top: 10, bottom: 38 };
const SHAPES = {
  circle: "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0",
  triangle: "M0-7.2L6.6 4.4H-6.6Z",
  square: "M-5-5H5V5H-5Z",
  diamond: "M0-8L8 0L0 8L-8 0Z",
  cross: "M-6-6L6 6M6-6L-6 6",
  arrow: "M9 0L-7 7V-7Z",
  corners: "M-14-7V-14H-7M14 7V14H7M-7 14H-14V7", // a point's number stands in the fourth
};

export function shape(name, look, transform = "") {
  return svg("path", { d: SHAPES[name], class: look, transform });
}

function ticksIn([low, high]) {
  const rough = (high - low) / 6.5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((digit) => digit * unit).find((size) => size >= rough);
  return steps(Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9), 1).map((k) => [
    k * step,
    Math.abs(k * step) < 1e4
      ? format(k * step)
      : (k * step).toExponential(1).replace(/(\.0)?e\+/, "e"),
  ]);
}

export class Plot {
  constructor() {
    this.element = svg("svg", { role: "img" });
    this.caption = html("p", { class: "live-caption" });
    this.panel = html("div", { class: "live-panel" }, this.element, this.caption);
  }

  /** Before any magnifying, such as a slide's. */
  #size() {
    const { width, height } = getComputedStyle(this.element);
    return { width: parseFloat(width) || 0, height: parseFloat(height) || 0 };
  }

  /** Clear the panel, and draw axes for the ranges x and y. Ticks are [value, text] pairs. */
  begin({ x, y, names, caption, xTicks = ticksIn(x), yTicks = ticksIn(y), square = false }) {
    const { width, height } = this.#size();
    const room = [width - PAD.left - PAD.right, height - PAD.top - PAD.bottom];
    const [w, h] = room.map((length) => Math.max(square ? Math.min(...room) : length, 1));
    const [left, top] = [PAD.left + (room[0] - w) / 2, PAD.top];
    Object.assign(this, { x, y, box: { left, top, width: w, height: h } });
    const frame = { x: left, y: top, width: w, height: h };
    // An inner svg clips what it holds. Marks go outside it, to stay whole at the rim.
    this.clipped = svg("svg", { ...frame, viewBox: `${left} ${top} ${w} ${h}` });
    const text = (words, attributes) =>
      svg("text", { "text-anchor": "middle", ...attributes }, words);
    this.element.replaceChildren(
      svg("rect", { ...frame, class: "axes" }),
      ...xTicks.map(([at, words]) => text(words, { x: this.pixel([at, 0])[0], y: top + h + 16 })),
      ...yTicks.map(([at, words]) =>
        text(words, { x: left - 6, y: this.pixel([0, at])[1] + 4, "text-anchor": "end" }),
      ),
      text(names[0], { x: left + w / 2, y: top + h + 33, class: "name" }),
      text(names[1], {
        transform: `translate(${left - 35} ${top + h / 2}) rotate(-90)`,
        class: "name",
      }),
      this.clipped,
    );
    this.caption.textContent = caption;
    if (this.element.getAttribute("role") === "img")
      this.element.setAttribute("aria-label", caption);
  }

  pixel([u, v]) {
    const { x, y, box } = this;
    return [
      box.left + (box.width * (u - x[0])) / (x[1] - x[0]),
      box.top + (box.height * (y[1] - v)) / (y[1] - y[0]),
    ];
  }

  /** Where a mouse or a finger is, in pixels of the panel and in the data's units. */
  locate({ clientX, clientY }) {
    const { x, y, box } = this;
    const corner = this.element.getBoundingClientRect();
    const scale = corner.width / this.#size().width;
    const pixel = [(clientX - corner.left) / scale, (clientY - corner.top) / scale];
    const at = [
      x[0] + ((pixel[0] - box.left) / box.width) * (x[1] - x[0]),
      y[1] - ((pixel[1] - box.top) / box.height) * (y[1] - y[0]),
    ];
    return { pixel, at };
  }

  confine([u, v]) {
    return [clamp(u, ...this.x), clamp(v, ...this.y)];
  }

  contains(at) {
    return this.confine(at).every((value, d) => value === at[d]);
  }

  path(curves, look, ending = "") {
    const trace = (curve) => curve.map((at) => this.pixel(at).map((p) => p.toFixed(1))).join("L");
    const d = curves.map((curve) => `M${trace(curve)}${ending}`).join("");
    this.clipped.append(svg("path", { d, class: look }));
  }

  line(points, look) {
    this.path([points], `line ${look}`);
  }

  area(curves, look) {
    this.path(curves, `area ${look}`, "Z");
  }

  mark(at, name, look, transform = "") {
    if (!this.contains(at)) return;
    this.element.append(shape(name, look, `translate(${this.pixel(at)}) ${transform}`));
  }

  label(at, words, [right, down]) {
    const [x, y] = this.pixel(at);
    this.element.append(svg("text", { x: x + right, y: y + down, class: "label" }, words));
  }
}

export const rectangle = (left, bottom, right, top) => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
];
