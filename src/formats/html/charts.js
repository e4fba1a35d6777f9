// Histograms and lines over time. A chart is drawn at its real width, so that its text has the same size on any screen.
const PLOT = { left: 62, right: 14, top: 10, bottom: 178, height: 222 };

// Round numbers from `least` or below to `most` or above, in about `count` steps.
function ticksFor(least, most, count) {
  const span = Math.max(most - least, count), size = 10 ** Math.floor(Math.log10(span / count));
  const step = size * [1, 2, 5, 10].find(times => size * times * count >= span), first = Math.floor(least / step);
  return Array.from({ length: Math.max(1, Math.ceil(most / step) - first) + 1 }, (_, index) => (first + index) * step);
}

// Months since the year 0, for a key such as "2024-03". A bare year stands at its middle.
const monthOf = key => 12 * parseInt(key) + (key.length > 4 ? Number(key.slice(5, 7)) - 1 : 5.5);

// The x of each row, and the labels as pairs of x and text. Time runs evenly, whatever months are missing.
function timeAxis(rows, width, room) {
  const months = rows.map(row => monthOf(row.cells[0])), first = Math.min(...months) - 0.5, last = Math.max(...months) + 0.5;
  const x = month => PLOT.left + (width * (month - first)) / (last - first);
  const step = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200].find(size => (last - first) / size <= room) ?? 12000, labels = [];
  for (let month = Math.ceil(first / step) * step; month <= last; month += step) {
    labels.push([x(month), Math.floor(month / 12) + (step < 12 ? `-${String((month % 12) + 1).padStart(2, "0")}` : "")]);
  }
  return [months.map(x), labels];
}

function bucketAxis(rows, width, room) {
  const xs = rows.map((_, index) => PLOT.left + (width * (index + 0.5)) / rows.length), every = Math.ceil(rows.length / room);
  return [xs, rows.map((row, index) => [xs[index], row.cells[0].replace(/(\d)(-\d+| or \w+)$/, "$1")]).filter((_, index) => index % every === 0)];
}

function plot({ rows, chart, columns, title }, fullWidth) {
  const isLine = chart === "line", width = fullWidth - PLOT.left - PLOT.right, values = rows.map(row => row.values[0]);
  const ticks = ticksFor(isLine ? Math.min(...values) - 1 : 0, Math.max(...values), 4);
  const y = value => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const [xs, labels] = isLine ? timeAxis(rows, width, width / 70) : bucketAxis(rows, width, width / 46), bar = (0.9 * width) / rows.length;
  const tip = row => svg("title", {}, `${row.cells[0]}: ${row.cells[1]}`);
  const points = values.map((value, index) => [xs[index], y(value)]).sort(([a], [b]) => a - b);
  return svg("svg", { class: "plot", width: fullWidth, height: PLOT.height, role: "img", "aria-label": title },
    ticks.flatMap(tick => [svg("path", { class: "grid", d: `M${PLOT.left} ${y(tick)}h${width}` }),
      svg("text", { x: PLOT.left - 5, y: y(tick) + 4, "text-anchor": "end" }, tick >= 1e4 ? tick.toLocaleString("en", { notation: "compact" }) : String(tick))]),
    isLine && svg("polyline", { points: points.join(" "), fill: "none", stroke: "currentColor", "stroke-width": 2 }),
    rows.map((row, index) => isLine
      ? svg("circle", { cx: xs[index], cy: y(values[index]), r: 3, fill: "currentColor" }, tip(row))
      : svg("rect", { x: xs[index] - bar / 2, y: y(values[index]), width: bar, height: PLOT.bottom - y(values[index]), fill: "currentColor" }, tip(row))),
    labels.map(([x, text]) => svg("text", { x: Math.min(x, fullWidth - 4 * text.length), y: PLOT.bottom + 17, "text-anchor": "middle" }, text)),
    svg("text", { class: "axis", x: PLOT.left + width / 2, y: PLOT.height - 6, "text-anchor": "middle" }, columns[0]),
    svg("text", { class: "axis", transform: `translate(13 ${PLOT.bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, columns[1]));
}
