// The page of statistics: a card for each table.
const report = pageData(0);
const KINDS = ["wins", "draws", "losses"];
const plots = [];

// The number that a cell starts with, such as -9 in "−9 or less". A cell without one has NaN.
const numberIn = text => parseFloat(text.replaceAll(",", "").replace("−", "-"));

function bar({ values }, chart, greatest) {
  const total = chart === "results" ? values.reduce((a, b) => a + b) : greatest;
  const part = (value, index) => html("span", { class: chart === "results" ? KINDS[index] : "value", style: `width:${(100 * value) / (total || 1)}%` });
  return html("td", { class: "bar" }, html("div", {}, values.map(part)));
}

// The order of two rows by one column. Cells without a number go last either way.
function comparison({ rows, is_ordered: isOrdered }, column, sign) {
  if (isOrdered && !column) return (first, second) => sign * (rows.indexOf(first) - rows.indexOf(second));
  const isNumeric = column > 0 || rows.every(row => /^([-+−]?\d[\d.]*(\+|-\d+| or \w+)?|\?)$/.test(row.cells[0]));
  return (first, second) => {
    const [a, b] = [first, second].map(row => row.cells[column]), [x, y] = [a, b].map(numberIn);
    const byText = sign * a.localeCompare(b, "en", { numeric: true });
    return isNumeric ? isNaN(x) - isNaN(y) || sign * (x - y) || (column ? 0 : byText) : byText;
  };
}

// So many columns do not fit into half a desktop's page, or beside a name on a phone.
const isBroad = ({ columns }) => columns.length >= 5;

function sortable(table) {
  const { columns, rows, chart } = table;
  const greatest = rows.reduce((most, row) => Math.max(most, ...row.values), 0), hasBars = chart === "bars" || chart === "results";
  for (const row of rows) row.element = html("tr", {}, row.cells.map(cell => html("td", {}, isolated(cell))), hasBars && bar(row, chart, greatest));
  const body = html("tbody", {}, rows.map(row => row.element));
  const sort = (header, column) => {
    const descending = header.ariaSort ? header.ariaSort === "ascending" : column > 0;
    for (const other of header.parentNode.children) other.ariaSort = null;
    header.ariaSort = descending ? "descending" : "ascending";
    for (const row of [...rows].sort(comparison(table, column, descending ? -1 : 1))) body.append(row.element);
  };
  const header = (name, column) => html("th", { onclick: event => sort(event.currentTarget, column) }, html("button", {}, name || "Name"));
  const head = columns.some(Boolean) && html("thead", {}, html("tr", {}, columns.map(header), hasBars && html("td", { class: "bar" })));
  const layout = chart !== "results" && isBroad(table) ? { class: `${chart} broad`, style: `--figures: ${columns.length - 1}` } : { class: chart };
  return html("div", { class: "scroll" }, html("table", layout, head, body));
}

// Lets the reader hide the groups of few games.
function fewGamesFilter({ rows }) {
  const count = html("span", { role: "status" });
  const hide = ({ target }) => {
    for (const row of rows) row.element.hidden = numberIn(row.cells[1]) < Number(target.value);
    const hidden = rows.filter(row => row.element.hidden).length;
    count.textContent = hidden === rows.length ? " No row has that many." : hidden ? ` ${hidden} hidden.` : "";
  };
  return html("label", { class: "faint" }, "Show rows with at least ", html("input", { class: "control", type: "number", min: 1, value: 1, oninput: hide }), " games.", count);
}

function examples({ cells, examples: list }) {
  const example = ({ game, move, fen, reason }) => {
    const position = readFen(fen);
    return html("figure", {}, drawBoard(position, !position.isWhitesTurn), html("figcaption", {}, html("b", {}, move), ` ${reason}`, html("div", { class: "faint" }, isolated(game))));
  };
  return list && html("details", {}, html("summary", {}, `${capital(cells[0])}: ${list.length === 1 ? "1 example" : `${list.length} examples`}`), list.map(example));
}

function card(table) {
  const isResults = table.chart === "results", isPlot = table.chart === "histogram" || table.chart === "line", frame = html("div");
  if (isPlot) plots.push(() => frame.replaceChildren(plot(table, frame.clientWidth)));
  return html("section", { class: isResults || isBroad(table) ? "card wide" : "card" }, html("h2", {}, table.title),
    html("div", { class: "faint" }, table.note, isResults && KINDS.map(kind => html("span", { class: "legend" }, html("span", { class: `key ${kind}` }), kind))),
    isResults && table.rows.length > 3 && fewGamesFilter(table),
    isPlot ? [frame, html("details", {}, html("summary", {}, "Figures"), sortable(table))] : sortable(table), table.rows.map(examples));
}

const drawPlots = () => plots.forEach(draw => draw());

document.title = report.title;
fill("title", report.title);
fill("preface", report.preface.map(sentence => html("p", {}, sentence)));
fill("headline", report.headline.map(([name, count]) => html("div", { class: "card" }, html("b", {}, count), html("span", { class: "faint" }, name))));
fill("tables", report.tables.map(card));
drawPlots();
addEventListener("resize", drawPlots);
