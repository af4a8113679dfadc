// The linear support vector machine, with a hard or a soft margin.

import { mount } from "./figure.js";
import { classify, separate } from "./machines.js";
import { drawBars, drawHyperplane, drawPoints, drawShortfall } from "./marks.js";
import { decades, dot, sum } from "./numbers.js";
import { editablePoints, pointColumns } from "./points.js";

const BARS = { alpha: "multiplier α", margin: "margin", slack: "slack ξ" };

mount("svm", (figure) => {
  const { main, side, controls, preset } = figure;
  controls.slider("C", "Fee C", decades(-2, 3), { enabled: ({ hard }) => !hard });
  controls.choice("bars", "Bars", Object.entries(BARS));
  controls.checkbox("hard", "hard margin");
  editablePoints(figure);

  return ({ hard, C, bars }) => {
    const { points } = figure;
    const [X, y] = [points.map(({ at }) => at), points.map(({ label }) => label)];
    const { problem, coefficients, isSupport, b, primal, dual } = hard
      ? separate(X, y)
      : classify(X, y, C);
    const caption =
      "Circles are +1, triangles −1. Rings mark the support vectors, and dashes the band.";
    main.begin({ ...preset.window, names: ["x₁", "x₂"], caption, square: true });
    const chart = {
      name: BARS[bars],
      caption: `The ${BARS[bars]} of each point.`,
      selected: figure.selected(),
    };
    if (problem) {
      drawPoints(main, points);
      drawBars(side, points, [], chart);
      return { problem, columns: pointColumns(points) };
    }

    const w = [0, 1].map((d) => sum(X.map((x, i) => coefficients[i] * x[d])));
    const margin = X.map((x, i) => y[i] * (dot(w, x) + b));
    const slack = margin.map((m) => (hard ? 0 : Math.max(1 - m, 0)));
    const alpha = coefficients.map(Math.abs);
    drawHyperplane(main, w, b, [-1, 1]);
    X.forEach((x, i) => slack[i] > 1e-6 && drawShortfall(main, x, w, b, y[i]));
    drawPoints(main, points, isSupport);
    // Far above every bar, the line at C would flatten them.
    const showsC = !hard && C <= 4 * Math.max(...alpha);
    const level = { alpha: showsC && [C, "C"], margin: [1, ""] }[bars];
    drawBars(side, points, { alpha, margin, slack }[bars], { ...chart, level });

    const norm = Math.hypot(...w);
    return {
      problem:
        norm < 1e-9
          ? "The best w is 0: every point gets the same score, and there is no boundary."
          : "",
      numbers: {
        "‖w‖": norm,
        b,
        "margin 1/‖w‖": norm < 1e-9 ? "infinite" : 1 / norm,
        "support vectors": sum(isSupport),
        ...(hard ? {} : { "total slack": sum(slack) }),
        "primal value": primal,
        "dual value": dual,
      },
      columns: { ...pointColumns(points), margin, α: alpha, ξ: slack },
    };
  };
});
