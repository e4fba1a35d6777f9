// Walking the opening tree on the board, and playing through its example games.
const MOST_EXAMPLES = 5, MOST_ARROWS = 4, START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const about = pageData(0), exampleNumbers = pageData(dataLines.length - 1);
const readMove = ([code, games, white, draws, black, elo, example, details, replies]) => ({ code, games, results: [white, draws, black], elo, example, ...details, replies });
const sanOf = code => code.split(" ")[0];
const counted = games => `${games.toLocaleString("en")} game${games === 1 ? "" : "s"}`;
const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;
const label = ({ number, isWhitesTurn }, code, needsNumber = true) => (isWhitesTurn ? `${number}. ` : needsNumber ? `${number}… ` : "") + sanOf(code);
const symbolsOf = ({ nags = [] }) => nags.map(nag => (nag > 6 ? " " : "") + (NAGS[nag] ?? `$${nag}`)).join("");
// The position before each of the moves, and then the one after the last.
const positionsOf = (fen, codes) => codes.reduce((all, code) => [...all, play(all.at(-1), code)], [readFen(fen)]);

// `path` has the moves from the root to the board, and `marked` is the index of the move that → plays. While an example
// is played through, `shown` has its game and ply.
let path = [], marked = 0, selected, shown, isFlipped = about.isFlipped;

// The moves after a transposition are stored once, at the end of the line that `to` gives.
function repliesTo(move) {
  const follow = (replies, code) => readMove(replies.find(([own]) => own === code)).replies;
  return (move?.to ? move.to.reduce(follow, pageData(1)) : move ? move.replies : pageData(1)).map(readMove);
}

const currentMoves = () => repliesTo(path.at(-1));
const currentLine = () => [...about.line, ...path.map(move => move.code)];
const currentPosition = () => positionsOf(about.fen, currentLine()).at(-1);

function exampleOf(move) {
  // Each line of a game has a number, and the game goes by that of its first.
  const [[white, whiteElo, black, blackElo, event, date], result, fen, codes] = pageData(2 + exampleNumbers.findLastIndex(first => first <= move.example));
  const player = (name, elo) => [isolated(known(name) || "?"), known(elo) && ` (${elo})`];
  const place = [known(event) && isolated(event), known(event) && known(date) && ", ", known(date) && date.replaceAll(".??", "")];
  return { players: [...player(white, whiteElo), " – ", ...player(black, blackElo), " ", html("span", { style: "white-space:nowrap" }, result)], place, fen: fen ?? START, codes };
}

function plyButtons(fen, codes, current, goTo) {
  const positions = positionsOf(fen, codes);
  const button = (code, index) => html("button", { class: index + 1 === current ? "ply current" : "ply", onclick: () => goTo(index + 1) }, label(positions[index], code, !index));
  return codes.map(button);
}

function moveRow(move, index, moves) {
  const finished = move.results.reduce((sum, games) => sum + games), names = ["white", "draw", "black"];
  const part = (games, at) => games > 0 && html("span", { class: names[at], style: `flex:${games} 0 0` }, games / finished >= 0.25 && percent(games, finished));
  const [white, draws, black] = move.results;
  return html("button", { class: index === marked ? "move current" : "move", onclick: () => go([...path, move]) },
    html("b", {}, sanOf(move.code) + symbolsOf(move)),
    html("span", {}, move.games.toLocaleString("en")),
    html("span", { class: "faint" }, percent(move.games, moves[0].of ?? move.games)),
    html("span", finished ? { class: "results", title: `White won ${white}, ${draws} drawn, Black won ${black}` } : {}, move.results.map(part)),
    html("span", { class: "faint" }, move.elo || ""),
    move.opening && html("span", { class: "name faint" }, move.opening));
}

function drawTree() {
  const moves = currentMoves(), last = path.at(-1), position = currentPosition();
  const arrow = (move, index) => {
    const squares = squaresOf(move.code), isShown = selected ? squares[0] === selected : index === marked || index < MOST_ARROWS;
    return isShown && `G${squares.join("")}${index === marked || selected ? "" : "?"}`;
  };
  fill("board", drawBoard(position, isFlipped, moves.map(arrow).filter(Boolean)));
  fill("title", path.findLast(move => move.opening)?.opening ?? about.opening ?? "Opening tree");
  const here = last ? `${counted(last.games)} with ${label(positionsOf(about.fen, currentLine()).at(-2), last.code)}` : counted(about.games);
  fill("details", about.games ? here : "There is no game in this position.");
  const heading = html("div", { class: "move faint" }, ["Move", "Games", "Share", "Results", "Elo"].map(name => html("span", {}, name)));
  fill("moves", (last?.comments ?? []).map(text => html("p", {}, isolated(text))), moves.length ? heading : html("p", { class: "faint" }, "The tree ends here."), moves.map(moveRow));
  const goTo = plies => go(path.slice(0, Math.max(0, plies - about.line.length)));
  fill("line", plyButtons(about.fen, currentLine(), currentLine().length, goTo));
  const example = move => {
    const { players, place } = exampleOf(move);
    const played = move !== last && label(position, move.code);
    return html("button", { class: "example", onclick: () => openExample(move) }, players, html("div", { class: "faint" }, played, played && place.some(Boolean) && " · ", place));
  };
  const examples = (moves.length ? moves.slice(0, MOST_EXAMPLES) : path.slice(-1)).map(example);
  fill("examples", examples.length > 0 && html("h2", {}, "Example games"), examples);
  byId("previous").disabled = byId("first").disabled = !path.length;
  byId("next").disabled = !moves.length;
}

function drawExample() {
  const { game, ply } = shown;
  fill("board", drawBoard(positionsOf(game.fen, game.codes)[ply], isFlipped));
  fill("title", game.players);
  fill("details", game.place, "\u00a0");
  fill("moves", plyButtons(game.fen, game.codes, ply, showPly));
  for (const id of ["line", "examples"]) fill(id);
  byId("previous").disabled = byId("first").disabled = !ply;
  byId("next").disabled = ply === game.codes.length;
}

function draw() {
  if (shown) drawExample();
  else drawTree();
  byId("leave").hidden = !shown;
  if (shown || marked) document.querySelector("#moves .current")?.scrollIntoView({ block: "nearest" });
  else byId("side").scrollTop = 0;
}

function go(newPath, newMarked = 0) {
  [path, marked, selected, shown] = [newPath, newMarked, undefined, undefined];
  history.replaceState(null, "", `#${path.map(move => encodeURIComponent(sanOf(move.code))).join(",")}`);
  draw();
}

function showPly(ply) {
  shown.ply = Math.max(0, Math.min(shown.game.codes.length, ply));
  draw();
}

// The game opens in the position on the board, whatever its own move order.
function openExample(move) {
  const picture = ({ pieces, isWhitesTurn }) => SQUARES.map(square => pieces[square]).join() + isWhitesTurn;
  const game = exampleOf(move), wanted = picture(currentPosition());
  shown = { game };
  showPly(positionsOf(game.fen, game.codes).findIndex(position => picture(position) === wanted));
}

function touch({ clientX, clientY }) {
  if (shown) return;
  const { left, top, width } = byId("board").getBoundingClientRect();
  const [x, y] = [clientX - left, clientY - top].map(offset => 45 * Math.floor((8 * offset) / width));
  const square = SQUARES.find(it => String(corner(it, isFlipped)) === `${x},${y}`), moves = currentMoves();
  const isOwnPiece = moves.some(move => squaresOf(move.code)[0] === square);
  // Without a chosen piece, a square stands for the commonest move to it.
  const fits = ({ code }) => squaresOf(code)[1] === square && (selected ? squaresOf(code)[0] === selected : !isOwnPiece);
  if (moves.some(fits)) return go([...path, moves.find(fits)]);
  selected = isOwnPiece && square !== selected ? square : undefined;
  draw();
}

function takeBack() {
  const earlier = path.slice(0, -1);
  if (path.length) go(earlier, repliesTo(earlier.at(-1)).findIndex(move => move.code === path.at(-1).code));
}

function mark(change) {
  if (!shown && currentMoves()[marked + change]) go(path, marked + change);
}

function followLink() {
  const found = [];
  for (const word of location.hash.slice(1).split(",")) {
    const move = repliesTo(found.at(-1)).find(({ code }) => [sanOf(code), encodeURIComponent(sanOf(code))].includes(word));
    if (!move) break;
    found.push(move);
  }
  go(found);
}

const clicks = {
  first: () => (shown ? showPly(0) : go([])),
  previous: () => (shown ? showPly(shown.ply - 1) : takeBack()),
  next: () => (shown ? showPly(shown.ply + 1) : currentMoves().length && go([...path, currentMoves()[marked]])),
  flip: () => { isFlipped = !isFlipped; draw(); },
  leave: () => go(path, marked),
  board: touch,
};
for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
bindKeys({
  Home: clicks.first, ArrowLeft: clicks.previous, ArrowRight: clicks.next, f: clicks.flip, Escape: clicks.leave,
  ArrowUp: () => mark(-1),
  ArrowDown: () => mark(1),
  e: () => { const move = currentMoves()[marked] ?? path.at(-1); if (move) openExample(move); },
});
addEventListener("hashchange", followLink);
followLink();
