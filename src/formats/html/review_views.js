// The parts of the review page. Each is made from a game or a node; `go` is what a click on a move calls.
const COLOURS = ["White", "Black"];
const playerName = (tags, colour) => known(tags[colour]) || colour;
const pairing = tags => [isolated(playerName(tags, "White")), " – ", isolated(playerName(tags, "Black"))];
const details = tags => [known(tags.Event), known(tags.Round) && `round ${tags.Round}`, known(tags.Date).replaceAll(".??", ""), `${known(tags.ECO)} ${known(tags.Opening)}`.trim()].filter(Boolean);
const dotted = parts => parts.filter(Boolean).flatMap((part, index) => [index ? " · " : "", isolated(part)]);

// The move with the author's marks, and then the engine's if it is another.
function markedMove(node) {
  const symbols = node.nags.map(nag => (nag > 6 ? " " : "") + (NAGS[nag] ?? `$${nag}`)).join(""), mark = MARKS[node.judgement];
  const hasOwnMark = node.nags.some(nag => nag >= 1 && nag <= 6), isSame = node.nags.some(nag => NAGS[nag] === mark);
  const text = !mark || isSame ? symbols : hasOwnMark ? `${symbols} (${mark})` : mark + symbols;
  return html("span", { class: slipOf(node) ?? "" }, node.san + text);
}

// The author's shapes, and the engine's choice for the side that is now to move.
function shapesOf(node) {
  const { best, judgement } = node.next ?? {};
  return best ? [...node.shapes, `B${best}${judgement ? "" : "?"}`] : node.shapes;
}

const comment = text => html("span", { class: "comment", dir: "auto" }, text);

// A side line as running text, with its own side lines in brackets.
function sideLine(line, go) {
  const parts = line.introduction.comments.map(comment);
  line.nodes.forEach((node, index) => {
    const { comments, variations, position } = node.before;
    const isNumbered = !index || position.isWhitesTurn || comments.length || variations.length;
    parts.push(html("button", { "data-path": node.path, onclick: () => go(node) }, isNumbered ? `${node.number} ` : "", markedMove(node)),
      ...inOrder(node, comment, inner => html("span", { class: "inner" }, "(", sideLine(inner, go), ")")));
  });
  return parts.flatMap((part, index) => [index ? " " : "", part]);
}

function diagram(node, caption) {
  return html("figure", {}, drawBoard(node.position, false, shapesOf(node).filter(shape => !shape.endsWith("?"))), html("figcaption", {}, caption));
}

// The rows of the move list. The diagrams among them show only in print.
function moveList({ main, result, error }, go) {
  const rows = [];
  let isRowOpen = false;
  for (const node of main) {
    const isBlacks = node.before && !node.before.position.isWhitesTurn;
    if (node.before) {
      if (!isBlacks || !isRowOpen) rows.push(html("span", {}, `${parseInt(node.number)}.`), isBlacks && html("span", {}, "…"));
      rows.push(html("button", { "data-path": node.path, onclick: () => go(node) }, markedMove(node), html("span", { class: "faint" }, signed(node.score))));
    }
    const isGrave = ["mistake", "blunder"].includes(slipOf(node));
    const paragraph = text => html("p", { dir: "auto" }, text);
    const withDiagrams = line => [html("p", { class: "line" }, sideLine(line, go)),
      ...nodesIn(line).filter(inner => inner.shapes.length).map(inner => diagram(inner, `After ${inner.number} ${inner.san}, in the variation`))];
    const notes = [node.advice && paragraph(node.advice), ...inOrder(node, paragraph, withDiagrams).flat()].filter(Boolean);
    if (isGrave && node.before) rows.push(diagram(node.before, `Before ${node.number} ${node.san}`));
    else if (node.shapes.length || !node.next) rows.push(diagram(node, node.before ? `After ${node.number} ${node.san}` : "Start"));
    rows.push(...notes);
    isRowOpen = node.before && !isBlacks && !notes.length && !isGrave && !node.shapes.length;
  }
  return [...rows, html("p", { class: error ? "blunder" : "" }, error ?? result)];
}

function playerBar({ tags }, node, colour) {
  const white = colour === "White", lead = materialLead(node.position) * (white ? 1 : -1), accuracy = parseFloat(tags[`${colour}Accuracy`]);
  const icon = letter => svg("svg", { viewBox: "0 0 45 45", role: "img", "aria-label": ROLES[letter.toLowerCase()] }, svg("use", { href: pieceLink(letter) }));
  return [html("b", {}, isolated(playerName(tags, colour))),
    html("span", { class: "faint" }, dotted([known(tags[`${colour}Elo`]), accuracy >= 0 && `${Math.round(accuracy)}% accurate`])),
    html("div", { class: "taken" }, lostPieces(node, !white).map(icon), lead > 0 && html("span", {}, `+${lead}`))];
}

const hasScores = main => main.some(node => node.score !== undefined);

function graph(main) {
  const x = ply => (400 * ply) / Math.max(1, main.length - 1), points = heights => heights.map((height, ply) => `${x(ply)},${height}`).join(" ");
  // A move without a score keeps the one before it.
  let last = 50;
  const isScored = hasScores(main), heights = main.map(node => 100 - (last = (isScored ? chances(node) : undefined) ?? last));
  return [svg("polygon", { points: `0,100 ${points(heights)} 400,100`, fill: "#e9e5dd" }),
    svg("path", { d: "M0 50H400", stroke: "#999", "stroke-width": 0.5 }),
    svg("polyline", { points: points(main.map(node => 50 - 4 * Math.max(-12, Math.min(12, materialLead(node.position))))), fill: "none", stroke: "#2fa36b", "stroke-width": 1.5 }),
    svg("path", { id: "cursor", stroke: "#3b8bf0", "stroke-width": 1.5 }),
    ...main.map((node, ply) => slipOf(node) && svg("circle", { class: slipOf(node), cx: x(ply), cy: heights[ply], r: 3, fill: "currentColor", stroke: "#222", "stroke-width": 0.5 }))];
}

function tally(main, colour) {
  const own = main.filter(node => node.before?.position.isWhitesTurn === (colour === "White"));
  const counts = Object.keys(MARKS).map(kind => {
    const count = own.filter(node => slipOf(node) === kind).length;
    return `${count} ${count === 1 ? kind : kind.replace(/y$/, "ie") + "s"}`;
  });
  return html("div", {}, `${colour}: ${counts.join(", ")}`);
}

// What there is to say at `node`. In a line of the engine's, its advice on the move that the line is about stays in sight.
function verdict({ main, error }, node, go) {
  const { owner } = node.line, isEngines = owner && [owner.refutation, owner.variations[owner.better]].includes(node.line);
  const subject = isEngines ? owner : node, better = subject.variations[subject.better];
  const labelled = (label, line) => line?.nodes?.length > 0 && html("div", { class: "line" }, html("span", { class: "faint" }, `${label}: `), sideLine(line, go));
  return [html("span", { class: "score" }, signed(node.score)),
    html("b", {}, node.before ? [`${node.number} `, markedMove(node)] : "Start"),
    owner && html("button", { class: "back", title: "Leave this line (Esc)", onclick: () => go(owner) }, `back to ${owner.number} ${owner.san}`),
    ...(node.before || !main.some(slipOf) ? [] : COLOURS.map(colour => tally(main, colour))),
    node.ending && html("div", {}, node.ending),
    subject.advice && html("div", { id: "advice" }, subject.advice),
    labelled("Better", better), labelled("Refutation", subject.refutation),
    !node.advice && node.bestSan && html("div", { class: "faint" }, `The engine prefers ${node.bestSan}.`),
    ...node.comments.map(text => html("div", { dir: "auto" }, text)),
    error && node === main.at(-1) && html("div", { class: "blunder" }, error)];
}
