// Positions and their pictures. A position maps each occupied square's name to the piece's FEN letter.
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const SQUARES = [..."87654321"].flatMap(rank => [..."abcdefgh"].map(file => file + rank));
const SHAPE_COLOURS = { G: "#15781b", R: "#b81f1f", Y: "#e68f00", B: "#1565d8" };
const NAGS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 8: "□", 10: "=", 11: "=", 12: "=", 13: "∞", 14: "⩲", 15: "⩱", 16: "±", 17: "∓",
  18: "+−", 19: "−+", 20: "+−", 21: "−+", 22: "⨀", 23: "⨀", 26: "○", 27: "○", 32: "⟳", 33: "⟳", 36: "↑", 37: "↑", 40: "→", 41: "→", 44: "=∞",
  45: "=∞", 132: "⇆", 133: "⇆", 136: "⨁", 137: "⨁", 138: "⨁", 139: "⨁", 140: "∆", 141: "∇", 142: "⌓", 143: "≤", 145: "RR", 146: "N",
};
const isWhite = letter => letter < "a";

function readFen(fen, isCheck = false) {
  const [placement, turn, , , , number] = fen.split(" ");
  const letters = placement.replace(/\d/g, count => " ".repeat(count)).replaceAll("/", "");
  const pieces = Object.fromEntries(SQUARES.map((square, index) => [square, letters[index]]).filter(([, letter]) => letter !== " "));
  return { pieces, isWhitesTurn: turn === "w", number: Number(number), isCheck, moved: [] };
}

// The squares that a move's code leaves and reaches. For castling the code has the rook's square, and this the king's.
function squaresOf(code) {
  const [san, squares] = code.split(" ");
  if (!squares) return [];
  return [squares.slice(0, 2), san.startsWith("O-O") ? (san.startsWith("O-O-O") ? "c" : "g") + squares[1] : squares.slice(2)];
}

// The position after a legal move, given as its code, such as "Nf3 g1f3".
function play(before, code) {
  const [san, squares] = code.split(" "), [from, to] = squaresOf(code), pieces = { ...before.pieces };
  const own = letter => (before.isWhitesTurn ? letter : letter.toLowerCase());
  let captured;
  if (from) {
    const isCastling = san.startsWith("O-O"), isEnPassant = san.includes("x") && !pieces[to];
    const cleared = isCastling ? squares.slice(2) : isEnPassant ? to[0] + from[1] : to;
    captured = isCastling ? undefined : pieces[cleared];
    delete pieces[from];
    delete pieces[cleared];
    pieces[to] = san.includes("=") ? own(san.split("=")[1][0]) : before.pieces[from];
    if (isCastling) pieces[(to[0] === "c" ? "d" : "f") + to[1]] = own("R");
  }
  const number = before.number + (before.isWhitesTurn ? 0 : 1);
  return { pieces, isWhitesTurn: !before.isWhitesTurn, number, isCheck: /[+#]/.test(san), moved: [from, to], captured };
}

function corner(square, isFlipped) {
  const file = square.charCodeAt(0) - 97, rank = Number(square[1]) - 1;
  return isFlipped ? [(7 - file) * 45, rank * 45] : [file * 45, (7 - rank) * 45];
}

// An arrow such as "Ge2e4", or a ring such as "Rd5". A "?" at the end makes it faint.
function drawShape(shape, isFlipped) {
  const [, letter, from, to = from, isFaint] = shape.match(/^([A-Z])([a-h][1-8])([a-h][1-8])?(\?)?$/) ?? [];
  if (!from) return null;
  const [[x1, y1], [x2, y2]] = [from, to].map(square => corner(square, isFlipped).map(edge => edge + 22.5));
  const colour = SHAPE_COLOURS[letter] ?? SHAPE_COLOURS.G, common = { opacity: isFaint ? 0.3 : 0.8, "data-shape": shape };
  if (from === to) return svg("circle", { ...common, cx: x1, cy: y1, r: 20, fill: "none", stroke: colour, "stroke-width": 3.5 });
  const shaft = Math.hypot(x2 - x1, y2 - y1) - 20, degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  return svg("path", { ...common, class: "arrow", d: `M6 -4H${shaft}v-7l18 11-18 11v-7H6z`, fill: colour, transform: `translate(${x1} ${y1}) rotate(${degrees})` });
}

const pieceLink = letter => `#${isWhite(letter) ? "white" : "black"}-${ROLES[letter.toLowerCase()]}`;

function drawBoard(position, isFlipped, shapes = []) {
  const squares = SQUARES.flatMap((square, index) => {
    const [x, y] = corner(square, isFlipped), letter = position.pieces[square], isDark = (index + (index >> 3)) % 2;
    const plain = position.moved.includes(square) ? (isDark ? "#b5b24e" : "#dcda80") : isDark ? "var(--dark, #b58e68)" : "var(--light, #efdcbb)";
    const isInCheck = position.isCheck && letter === (position.isWhitesTurn ? "K" : "k");
    return [
      svg("rect", { x, y, width: 45, height: 45, style: `fill:${isInCheck ? "#e8695f" : plain}`, "shape-rendering": "crispEdges" }),
      x === 0 && svg("text", { x: 1.5, y: y + 8, fill: "#2b1d10" }, square[1]),
      y === 315 && svg("text", { x: x + 39, y: 358, fill: "#2b1d10" }, square[0]),
      letter && svg("use", { x, y, href: pieceLink(letter), "data-square": square }),
    ];
  });
  const placed = Object.entries(position.pieces).map(([square, letter]) => letter + square).sort().join(" ");
  const label = `${position.isWhitesTurn ? "White" : "Black"} to move: ${placed}`;
  return svg("svg", { class: "board", viewBox: "0 0 360 360", role: "img", "aria-label": label }, squares, shapes.map(shape => drawShape(shape, isFlipped)));
}
