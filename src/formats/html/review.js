// The review page's state, and what keys, clicks and links do to it.
const LISTED_GAMES = 40;
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const gameCount = dataLines.length;
let gameIndex = -1, game, current, isFlipped = false, matches = [], listed = LISTED_GAMES;

const folded = text => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/[øłđðıßæœþ]/g, letter => PLAIN_LETTERS[letter]);

// Scrolls the list alone: scrolling the page would move the board out of sight on a phone.
function highlight(id, selector) {
  const list = byId(id), node = list.querySelector(selector);
  list.querySelector(".current")?.classList.remove("current");
  node?.classList.add("current");
  if (node && (node.offsetTop < list.scrollTop || node.offsetTop > list.scrollTop + list.clientHeight - 60)) list.scrollTop = node.offsetTop - list.clientHeight / 3;
}

function search() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const fits = index => {
    const { tags, result } = pageData(index), text = folded([tags.White, tags.Black, result, ...details(tags)].join(" "));
    return words.every(word => text.includes(word));
  };
  matches = [...dataLines.keys()].filter(index => !words.length || fits(index));
  listed = LISTED_GAMES;
  drawGames();
}

function drawGames() {
  const entry = index => {
    const { tags, result } = pageData(index);
    return html("button", { id: `game-${index}`, onclick: () => { openGame(index); showPicker(false); } }, pairing(tags),
      html("div", { class: "faint" }, dotted([String(index + 1), result, known(tags.Opening) || known(tags.Event)])));
  };
  listed = Math.max(listed, matches.indexOf(gameIndex) + 5);
  fill("games", matches.slice(0, listed).map(entry), !matches.length && html("p", { class: "faint", role: "status" }, "No game matches."),
    matches.length > listed && html("button", { class: "faint", onclick: () => { listed *= 4; drawGames(); } }, `Show more of the ${matches.length} games`));
}

const showPicker = isOpen => byId("pick").setAttribute("aria-expanded", isOpen);

function go(node) {
  if (!node) return;
  current = node;
  fill("board", drawBoard(node.position, isFlipped, shapesOf(node)));
  fill("top", playerBar(game, node, isFlipped ? "White" : "Black"));
  fill("bottom", playerBar(game, node, isFlipped ? "Black" : "White"));
  fill("verdict", verdict(game, node, go));
  byId("cursor").setAttribute("d", `M${(400 * mainPly(node)) / Math.max(1, game.main.length - 1)} 0V100`);
  for (const id of ["moves", "verdict"]) highlight(id, `[data-path="${node.path}"]`);
  history.replaceState(null, "", `#${gameIndex + 1}/${node.path}`);
}

// On a phone the move list lies below the board, which may have been scrolled away to reach it.
function goInSight(node) {
  go(node);
  if (byId("board").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

function openGame(index, path = "0") {
  if (index !== gameIndex) {
    gameIndex = index;
    game = readGame(pageData(index));
    current = undefined;
    const { tags, result, main } = game;
    document.title = `${COLOURS.map(colour => `\u2068${playerName(tags, colour)}\u2069`).join(" – ")} ${result} · Game review`;
    fill("title", pairing(tags), " ", html("span", { id: "result" }, result));
    fill("details", dotted(details(tags)));
    fill("pick", `Game ${index + 1} of ${gameCount}`);
    for (const id of ["board", "top", "bottom", "verdict"]) fill(id);
    fill("graph", graph(main));
    fill("legend", hasScores(main) && "Light area: White's winning chances. ", "Green line: White's lead in material.");
    fill("moves", moveList(game, goInSight));
    for (const id of ["previous-slip", "next-slip", "blunders"]) byId(id).disabled = !main.some(slipOf);
    if (matches.includes(index) && !byId(`game-${index}`)) drawGames();
    highlight("games", `#game-${index}`);
  }
  go(game.byPath.get(path) ?? game.main[Math.max(0, Math.min(game.main.length - 1, parseInt(path) || 0))]);
}

function followLink() {
  const [number, ...path] = location.hash.slice(1).split("/");
  openGame(Math.max(0, Math.min(gameCount, parseInt(number) || 1) - 1), path.join("/"));
}

// Opens the next or the previous of the games that the search has found.
function stepGame(direction) {
  const index = direction > 0 ? matches.find(other => other > gameIndex) : matches.findLast(other => other < gameIndex);
  if (index !== undefined) openGame(index);
}

// Goes to the next or the previous bad move, and past the last one round to the first.
function jump(direction, onlyBlunders = byId("blunders").ariaPressed === "true") {
  const slips = game.main.filter(node => (onlyBlunders ? slipOf(node) === "blunder" : slipOf(node)));
  if (direction < 0) slips.reverse();
  go(slips.find(node => (mainPly(node) - mainPly(current)) * direction > 0) ?? slips[0]);
}

// Goes round the moves that could be played in place of this one, or else of the next.
function nextVariation() {
  const { line, next } = current, isFirst = line.nodes[0] === current && line.owner?.variations.includes(line);
  const owner = isFirst ? line.owner : [current, next].find(node => node?.variations.length);
  const choices = owner ? [owner, ...owner.variations.map(variation => variation.nodes[0]).filter(Boolean)] : [];
  go(choices[(Math.max(0, choices.indexOf(current)) + 1) % choices.length]);
}

async function copyLink() {
  // A browser may refuse the clipboard to a page from a file.
  try {
    await navigator.clipboard.writeText(location.href);
    fill("link", "Copied");
    setTimeout(() => fill("link", "Copy link"), 1500);
  } catch {
    prompt("Copy this link:", location.href);
  }
}

function searchKey(event) {
  const action = {
    ArrowDown: () => stepGame(1),
    ArrowUp: () => stepGame(-1),
    Enter: () => matches.length && openGame(matches.includes(gameIndex) ? gameIndex : matches[0]),
    Escape: () => { event.target.value = ""; search(); },
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
  if (event.key.startsWith("Arrow")) return;
  event.target.blur();
  showPicker(false);
}

const across = event => (event.clientX - event.currentTarget.getBoundingClientRect().left) / event.currentTarget.getBoundingClientRect().width;
const whileOnBoard = actions => Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, event => current && action(event)]));
const clicks = whileOnBoard({
  first: () => go(game.main[0]),
  previous: () => go(current.before),
  next: () => go(current.next),
  last: () => go(current.line.nodes.at(-1)),
  flip: () => { isFlipped = !isFlipped; go(current); },
  "previous-slip": () => jump(-1),
  "next-slip": () => jump(1),
  blunders: () => { byId("blunders").ariaPressed = String(byId("blunders").ariaPressed !== "true"); },
  link: copyLink,
  board: event => go(across(event) < 0.3 ? current.before : current.next),
  graph: event => go(game.main[Math.round(across(event) * (game.main.length - 1))]),
});
const moveKeys = whileOnBoard({
  Home: clicks.first, ArrowLeft: clicks.previous, ArrowRight: clicks.next, End: clicks.last, f: clicks.flip,
  m: () => jump(1), M: () => jump(-1), b: () => jump(1, true), B: () => jump(-1, true),
  v: nextVariation, r: () => go(current.refutation?.nodes?.[0]), Escape: () => go(current.line.owner),
});

document.querySelector("main").classList.toggle("single", gameCount < 2);
document.querySelector("main").classList.toggle("empty", !gameCount);
if (gameCount) {
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  byId("pick").onclick = () => { showPicker(byId("pick").ariaExpanded !== "true"); highlight("games", `#game-${gameIndex}`); };
  byId("search").oninput = () => { search(); showPicker(true); highlight("games", `#game-${gameIndex}`); };
  byId("search").onkeydown = searchKey;
  bindKeys({ ...moveKeys, ArrowUp: () => stepGame(-1), ArrowDown: () => stepGame(1), "/": () => byId("search").focus() });
  addEventListener("hashchange", followLink);
  search();
  followLink();
}
