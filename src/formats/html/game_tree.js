// A game as a tree of nodes, each the start or the position after a move. A node's `variations` are the lines that could
// be played in place of its move, and its `refutation` is the engine's line after it. Its `path` names it in a link: the
// ply in the main line, and then for each turn into a side line, that line's index (or r) and the ply in it.
const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const NO_NOTES = { nags: [], comments: [], places: [], shapes: [], variations: [], refutation: [] };

// `owner` is the node that a side line hangs on.
function readLine([introduction, ...moves], parent, prefix, owner, byPath) {
  const line = { introduction: { ...NO_NOTES, ...introduction }, nodes: [], owner };
  for (const move of moves) {
    const [code, written] = typeof move === "string" ? [move, {}] : move, notes = { ...NO_NOTES, ...written };
    const before = line.nodes.at(-1) ?? parent, path = prefix + (line.nodes.length + 1);
    const node = { ...notes, line, path, before, san: code.split(" ")[0], score: notes.s, best: notes.b?.slice(0, 4), bestSan: notes.b?.slice(4), position: play(before.position, code) };
    node.number = before.position.number + (before.position.isWhitesTurn ? "." : "...");
    node.variations = notes.variations.map((variation, index) => readLine(variation, before, `${path}/${index}.`, node, byPath));
    node.refutation = readLine([{}, ...notes.refutation], node, `${path}/r.`, node, byPath);
    if (line.nodes.length) before.next = node;
    line.nodes.push(node);
    byPath.set(path, node);
  }
  return line;
}

// `main` has the start and then each node of the main line. It is empty if the game has no position.
function readGame(data) {
  if (!data.fen) return { ...data, main: [], byPath: new Map() };
  const start = { ...NO_NOTES, ...data.line[0], path: "0", variations: [], position: readFen(data.fen, data.check) };
  const byPath = new Map([["0", start]]), line = readLine(data.line, start, "", null, byPath);
  Object.assign(start, { line, next: line.nodes[0] });
  return { ...data, main: [start, ...line.nodes], byPath };
}

// How bad a move is, by the engine or else by the author's mark.
const slipOf = node => node.judgement ?? Object.keys(MARKS).find(kind => node.nags.some(nag => NAGS[nag] === MARKS[kind]));
const mainPly = node => parseInt(node.path);
const signed = score => (score && /^\d/.test(score) && Number(score) ? `+${score}` : score ?? "");

// White's winning chances from 0 to 100, by Lichess's formula.
function chances({ score, san, position }) {
  if (san?.endsWith("#")) return position.isWhitesTurn ? 0 : 100;
  if (score === undefined) return undefined;
  const pawns = score.startsWith("#") ? (score.includes("-") ? -10 : 10) : Math.max(-10, Math.min(10, Number(score)));
  return 100 / (1 + Math.exp(-0.368208 * pawns));
}

const PAWNS = { p: 1, n: 3, b: 3, r: 5, q: 9, k: 0 };
const materialLead = ({ pieces }) => Object.values(pieces).reduce((sum, letter) => sum + PAWNS[letter.toLowerCase()] * (isWhite(letter) ? 1 : -1), 0);

// The pieces of one colour that have been taken on the way to `node`.
function lostPieces(node, white) {
  const lost = [];
  for (; node.before; node = node.before) lost.push(node.position.captured);
  return lost.filter(letter => letter && isWhite(letter) === white).sort((a, b) => PAWNS[b.toLowerCase()] - PAWNS[a.toLowerCase()]);
}

// What the two functions make of a node's comments and variations, in the order written.
function inOrder({ comments, places, variations }, ofComment, ofVariation) {
  const leading = comments.length - places.length, after = count => comments.slice(leading).filter((_, index) => places[index] === count);
  return [...comments.slice(0, leading).map(ofComment), ...variations.flatMap((line, index) => [ofVariation(line), ...after(index + 1).map(ofComment)])];
}

const nodesIn = line => line.nodes.flatMap(node => [node, ...node.variations.flatMap(nodesIn)]);
