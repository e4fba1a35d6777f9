// Solving the puzzles one at a time, and laying all of them out for print.
const REPLY_MILLISECONDS = 400;
const puzzleCount = dataLines.length, solvedUnaided = new Set();
// `played` counts the puzzle's moves that are on the board. The first is the mistake, so the solver moves when it is odd.
let puzzleIndex = 0, puzzle, position, played, selected, hasHadHelp, replyTimer;

const startOf = ({ fen, moves }) => play(readFen(fen), moves[0]);
const sideToPlay = ({ isWhitesTurn }) => `${isWhitesTurn ? "White" : "Black"} to play`;
const sanOf = code => code.split(" ")[0];
const isSolversTurn = () => played % 2 === 1 && played < puzzle.moves.length;
const legalMoves = () => (isSolversTurn() ? puzzle.choices[(played - 1) / 2].match(/\S+ \S+/g) ?? [] : []);
const isFlipped = () => !startOf(puzzle).isWhitesTurn;

function sourceOf({ source: [white, black, event, date] }) {
  const parts = [known(white) && [isolated(white), " – ", isolated(known(black) || "?")], known(event) && [isolated(event)], known(date) && [date.replaceAll(".??", "")]];
  return parts.filter(Boolean).flatMap((part, index) => [index ? ", " : "", ...part]);
}

function draw() {
  const targets = legalMoves().map(squaresOf).filter(([from]) => from === selected).map(([, to]) => `G${to}?`);
  fill("board", drawBoard(position, isFlipped(), selected ? [`G${selected}`, ...new Set(targets)] : []));
  fill("promotions");
  for (const id of ["hint", "solution", "typed"]) byId(id).disabled = played >= puzzle.moves.length;
}

const tell = (kind, headline, ...lines) => fill("status", html("b", { class: kind }, headline), lines.map(line => line && html("div", {}, line)));

function openPuzzle(index) {
  clearTimeout(replyTimer);
  puzzleIndex = Math.max(0, Math.min(puzzleCount - 1, index));
  puzzle = pageData(puzzleIndex);
  [position, played, selected, hasHadHelp] = [startOf(puzzle), 1, undefined, false];
  fill("title", `Puzzle ${puzzleIndex + 1} of ${puzzleCount}`);
  fill("source", sourceOf(puzzle));
  byId("previous").disabled = !puzzleIndex;
  byId("next").disabled = puzzleIndex === puzzleCount - 1;
  tell("", sideToPlay(position), `The last move was ${puzzle.mistake}. Find the best answer.`);
  history.replaceState(null, "", `#${puzzleIndex + 1}`);
  draw();
}

function advance(code) {
  const otherMate = code !== puzzle.moves[played] && `${sanOf(code)} mates too. The recorded solution is: `;
  position = play(position, code);
  played = sanOf(code).endsWith("#") ? puzzle.moves.length : played + 1;
  selected = undefined;
  draw();
  if (played >= puzzle.moves.length) {
    if (!hasHadHelp) solvedUnaided.add(puzzleIndex);
    tell("right", hasHadHelp ? "That is the solution." : "Solved!", [otherMate, puzzle.answer], puzzle.themes.length > 0 && `Themes: ${puzzle.themes.join(", ")}.`, `${solvedUnaided.size} solved at the first try.`);
  } else if (isSolversTurn()) {
    tell("", sideToPlay(position), `The reply is ${sanOf(code)}. Go on.`);
  } else {
    tell("right", `${sanOf(code)} is right.`);
    replyTimer = setTimeout(() => advance(puzzle.moves[played]), REPLY_MILLISECONDS);
  }
}

// Any mate is as good as the solution's.
function attempt(code) {
  if (code === puzzle.moves[played] || sanOf(code).endsWith("#")) return advance(code);
  [hasHadHelp, selected] = [true, undefined];
  draw();
  tell("wrong", `${sanOf(code)} is not the best move.`, "Try again.");
}

const askPromotion = moves => fill("promotions", moves.map(code => html("button", { class: "control", onclick: () => attempt(code) }, sanOf(code))));

function choose(square) {
  const moves = legalMoves().filter(code => squaresOf(code)[0] === selected && (squaresOf(code)[1] === square || code.endsWith(square)));
  if (moves.length === 1) return attempt(moves[0]);
  if (moves.length) return askPromotion(moves);
  selected = square !== selected && legalMoves().some(code => squaresOf(code)[0] === square) ? square : undefined;
  draw();
}

function squareAt({ clientX, clientY }) {
  const { left, top, width } = byId("board").getBoundingClientRect();
  const [x, y] = [clientX - left, clientY - top].map(offset => 45 * Math.floor((8 * offset) / width));
  return SQUARES.find(square => String(corner(square, isFlipped())) === `${x},${y}`);
}

function submit(event) {
  event.preventDefault();
  const bare = text => text.replace(/[x=+#!?\s-]/g, "").replaceAll("0", "O"), text = byId("typed").value, typed = bare(text);
  const spellings = code => [bare(sanOf(code)), squaresOf(code).join("") + (code.match(/=(.)/)?.[1] ?? "")];
  // A b in lower case is first taken for the pawn's file, and only then for the bishop.
  const code = legalMoves().find(move => spellings(move).includes(typed)) ?? legalMoves().find(move => spellings(move).some(it => it.toLowerCase() === typed.toLowerCase()));
  if (!isSolversTurn() || !typed) return;
  byId("typed").value = "";
  const promotions = legalMoves().filter(move => move.includes("=") && spellings(move).some(it => it.slice(0, -1) === typed));
  if (code) attempt(code);
  else if (promotions.length) askPromotion(promotions);
  else tell("wrong", `${text} is not a legal move here.`);
}

// Thousands of diagrams would slow the page, so beyond a few dozen they are drawn only when it is printed.
function drawSheet() {
  if (byId("sheet").firstChild) return;
  const all = [...dataLines.keys()].map(pageData);
  const figure = (it, index) => html("figure", {}, drawBoard({ ...startOf(it), moved: [] }, !startOf(it).isWhitesTurn), html("figcaption", {}, html("b", {}, `${index + 1}. `), sideToPlay(startOf(it))));
  const answer = it => html("li", {}, html("b", {}, it.answer), it.themes.length > 0 && ` (${it.themes.join(", ")})`, html("div", { class: "faint" }, `After ${it.mistake}. `, sourceOf(it)));
  fill("sheet", html("h1", {}, "Puzzles"), all.map(figure), html("section", { id: "answers" }, html("h1", {}, "Answers"), html("ol", {}, all.map(answer))));
}

const help = action => () => { if (isSolversTurn()) { hasHadHelp = true; action(puzzle.moves[played]); } };
const clicks = {
  hint: help(code => { [selected] = squaresOf(code); draw(); }),
  solution: help(advance),
  again: () => openPuzzle(puzzleIndex),
  previous: () => openPuzzle(puzzleIndex - 1),
  next: () => openPuzzle(puzzleIndex + 1),
  print: () => print(),
};
const followLink = () => openPuzzle((parseInt(location.hash.slice(1)) || 1) - 1);

if (puzzleCount) {
  byId("solver").hidden = false;
  byId("title").className = "on-screen";
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  let pressed;
  byId("board").onpointerdown = event => { pressed = squareAt(event); choose(pressed); };
  // Letting go over another square ends a drag.
  addEventListener("pointerup", event => { if (selected && selected === pressed && squareAt(event) && squareAt(event) !== selected) choose(squareAt(event)); pressed = undefined; });
  byId("form").onsubmit = submit;
  bindKeys({ ArrowLeft: clicks.previous, ArrowRight: clicks.next, h: clicks.hint, s: clicks.solution });
  addEventListener("hashchange", followLink);
  addEventListener("beforeprint", drawSheet);
  matchMedia("print").addEventListener("change", drawSheet);
  if (puzzleCount <= 48) drawSheet();
  followLink();
}
