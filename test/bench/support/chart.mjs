const [LEFT, RIGHT, TOP, BOTTOM] = [64, 620, 20, 270];

/** Renders labelled points as SVG, highlighting the first. The y axis spans only the range of the points. */
export function renderScatterChart(points, xLabel, yLabel) {
  const xStep = 10 ** Math.floor(Math.log10(Math.max(...points.map(({ x }) => x)))) / 2;
  const xTicks = computeTicks(0, Math.max(...points.map(({ x }) => x)) * 1.15, xStep);
  const yTicks = computeTicks(
    Math.min(...points.map(({ y }) => y)) - 0.01,
    Math.max(...points.map(({ y }) => y)) + 0.01,
    0.05,
  );
  const createScale = (all, from, to) => (value) =>
    Math.round(from + ((value - all[0]) / (all.at(-1) - all[0])) * (to - from));
  const [px, py] = [createScale(xTicks, LEFT, RIGHT), createScale(yTicks, BOTTOM, TOP)];
  const renderText = (x, y, anchor, content) => `<text x="${x}" y="${y}" text-anchor="${anchor}">${content}</text>`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 320" width="640" font-family="sans-serif" font-size="13" fill="#333">`,
    `<rect width="640" height="320" fill="#fff"/>`,
    ...yTicks.map(
      (y) =>
        `<path d="M${LEFT} ${py(y)}H${RIGHT}" stroke="#ddd"/>${renderText(LEFT - 8, py(y) + 4, "end", y.toFixed(2))}`,
    ),
    ...xTicks.map((x) => renderText(px(x), BOTTOM + 18, "middle", x)),
    renderText((LEFT + RIGHT) / 2, 310, "middle", xLabel),
    `<g transform="rotate(-90)">${renderText(-(TOP + BOTTOM) / 2, 16, "middle", yLabel)}</g>`,
    ...points.map(({ name, x, y }, i) => {
      const label = renderText(
        px(x) + (i ? 0 : 12),
        py(y) + (i ? -12 : 4),
        i ? "middle" : "start",
        `${name}: ${y}, ${x} ms`,
      );
      return `<circle cx="${px(x)}" cy="${py(y)}" r="6" fill="${i ? "#888" : "#0a7d4f"}"/>${label}`;
    }),
    "</svg>\n",
  ].join("\n");
}

function computeTicks(min, max, step) {
  const first = Math.floor(min / step);
  return Array.from({ length: Math.ceil(max / step) - first + 1 }, (_, i) => (first + i) * step);
}
