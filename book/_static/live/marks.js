// Drawings that several figures share. Whatever differs in colour also differs in shape or dash.

import { dot } from "./numbers.js";
import { rectangle } from "./plot.js";

const lookOf = ({ label }) => (label < 0 ? ["triangle", "negative"] : ["circle", "positive"]);

export function drawPoint(plot, point, at, { ringed = false, scale = 1 } = {}) {
  const [name, look] = lookOf(point);
  if (ringed) plot.mark(at, "circle", "ring", `scale(${1.9 * scale})`);
  plot.mark(at, name, `point ${look}`, `scale(${scale})`);
}

export function drawPoints(plot, points, ringed = []) {
  points.forEach((point, i) => drawPoint(plot, point, point.at, { ringed: ringed[i] }));
  points.forEach(({ at, id }, i) => plot.label(at, id, ringed[i] ? [10, -8] : [6, -6]));
}

/** Shade both sides of w·x + b = 0, and draw that line and those of the scores in `edges`. */
export function drawHyperplane(plot, w, b, edges = []) {
  const norm = Math.hypot(...w);
  const far = 4 * (plot.x[1] - plot.x[0]);
  if (norm < 1e-9) return;
  const [u, v] = w.map((value) => value / norm);
  const at = (out, along) => [out * u - along * v, out * v + along * u];
  const distance = (score) => Math.max(Math.min((score - b) / norm, far), -far);
  const across = (out) => [at(out, -far), at(out, far)];
  plot.area([[...across(distance(0)), ...across(far).reverse()]], "shade positive");
  plot.area([[...across(distance(0)), ...across(-far).reverse()]], "shade negative");
  plot.line(across(distance(0)), "boundary");
  for (const score of edges) plot.line(across(distance(score)), "edge");
}

/** A dotted line from a point to the nearest place where w·x + b equals `score`. */
export function drawShortfall(plot, at, w, b, score) {
  if (dot(w, w) < 1e-12) return;
  const reach = (score - b - dot(w, at)) / dot(w, w);
  plot.line([at, at.map((value, d) => value + reach * w[d])], "slack");
}

/** One bar for each point, capped by its marker. `level` is a dashed line: [value, name]. */
export function drawBars(plot, points, values, { name, caption, level, selected }) {
  const all = [0, ...values, ...(level ? [level[0]] : [])];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const pad = 0.1 * (high - low || 1);
  const x = [-0.7, points.length - 0.3];
  const every = Math.ceil(points.length / 12);
  const xTicks = points.map(({ id }, i) => [i, id]).filter(([i]) => i % every === 0);
  plot.begin({ x, y: [low - pad, high + pad], names: ["point", name], caption, xTicks });
  const column = points.indexOf(selected);
  if (column >= 0)
    plot.area([rectangle(column - 0.5, low - pad, column + 0.5, high + pad)], "chosen");
  plot.line(
    x.map((end) => [end, 0]),
    "guide",
  );
  if (level) {
    plot.line(
      x.map((end) => [end, level[0]]),
      "edge",
    );
    plot.label([x[0], level[0]], level[1], [5, -5]);
  }
  values.forEach((value, i) => {
    plot.area([rectangle(i - 0.25, 0, i + 0.25, value)], `bar ${lookOf(points[i])[1]}`);
    drawPoint(plot, points[i], [i, value], { scale: 0.8 });
  });
}
