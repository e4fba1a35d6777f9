// What each page must do. `tests/suite/program/pages.rs` makes the pages, from the games in `testdata/pages`.
async function review(page) {
  const { view, all, one, box, text, check, press, type, pieceOn, follow, isInSight } = page;
  const shapes = () => all("#board [data-shape]").map(shape => shape.dataset.shape);
  const [white, black] = all("#title bdi").map(name => name.getBoundingClientRect());
  check("the heading reads White, Black, result from the left", white.right <= black.left && black.right <= box("#result").left && text("#result") === "1-0");
  check("the tab has a title", /محمد.*דוד.*1-0/.test(view.document.title));

  press("ArrowRight");
  check("the author's arrows and squares are drawn", ["Gd2d4", "Yd5"].every(shape => shapes().includes(shape)));
  check("a long comment is shown whole", text("#verdict").includes("<img") && text("#verdict").endsWith("The end.") && one("#verdict").scrollHeight <= one("#verdict").clientHeight);
  check("variations have numbers and symbols", text("#moves").includes("1... c5 ⩲ 2. Nf3 (2. c3!? Alapin 2... d5 (2... Nf6 3. e5) 3. exd5) 2... d6"));
  check("a comment after a variation stays after it", text("#moves").includes("2... d6") && text("#moves").indexOf("Afterwards.") > text("#moves").indexOf("2... d6"));
  one("#moves").scrollIntoView();
  one('#moves [data-path="2/0.2/0.2/0.2"]').click();
  check("a move that is clicked in the list can be seen on the board", isInSight("#board"));
  check("a nested variation plays by click", pieceOn("e5") === "white-pawn" && pieceOn("f6") === "black-knight" && view.location.hash === "#1/2/0.2/0.2/0.2");
  await follow("#1/2");
  for (const key of ["v", "ArrowRight", "v", "ArrowRight"]) press(key);
  check("a nested variation plays by key", pieceOn("c3") === "white-pawn" && pieceOn("d5") === "black-pawn" && pieceOn("c5") === "black-pawn");
  for (const key of ["Escape", "Escape"]) press(key);
  check("Escape leads back to the game", view.location.hash === "#1/2");

  await follow("#1/5");
  const hint = shapes().find(shape => /^B\w{4}$/.test(shape));
  check("the hint arrow is where the move could be played", pieceOn(hint.slice(1, 3)).startsWith("black") && pieceOn("g8") === "black-knight");
  press("ArrowRight");
  check("the author's mark stays beside the engine's", text("#verdict b") === "3... Nf6! (??)" && !shapes().includes(hint));
  const picker = page.size === "desktop" ? "#game-1" : "#pick";
  check("board, reason, buttons and picker are in sight together", ["#board", "#advice", "#controls", picker].every(isInSight) && box("#board").width >= 280);
  page.checkLooks();
  press("r");
  check("the refutation plays", pieceOn("f7") === "white-queen" && text("#advice").includes("allows mate in 1"));
  one("#verdict .line button").click();
  check("the better line plays by click", pieceOn(hint.slice(3)).startsWith("black") && view.location.hash === "#1/6/0.1");
  let copied;
  view.navigator.clipboard.writeText = async link => { copied = link; };
  one("#link").click();
  check("the link is copied", copied.endsWith("page.html#1/6/0.1"));

  await follow("#2/99");
  check("a draw that could be claimed is not called a draw", text("#verdict").includes("can be claimed") && !text("main").includes("Draw by"));
  await follow("#3/99");
  check("castling, en passant and promotion are played", ["g1", "f1", "c8", "d8", "h8", "f5"].map(pieceOn).join() === "white-king,white-rook,black-king,black-rook,white-knight,");

  check("only pieces that were taken are shown as taken", all(".taken svg").length === 1);

  type("#search", "zzz");
  check("search says when nothing matches", text("#games") === "No game matches.");
  type("#search", "MULLER lodz");
  check("search ignores accents", all("#games button").length === 1);
  press("Enter", "#search");
  check("search takes Enter", text("#title").startsWith("Müller"));
  press("Escape", "#search");
  press("ArrowUp", "#search");
  check("search takes the arrow keys", view.location.hash.startsWith("#1/"));
  page.print();
  check("print has diagrams and no buttons", box("#moves figure .board").width > 100 && !box("#controls").width);
  check("print has a diagram for an arrow in a variation", all("#moves figcaption").some(caption => caption.textContent.includes("2. c3")));
}

// A page made with no engine, from the scores and marks that the file has.
async function ownScores({ view, one, text, check, press, follow, pieceOn }) {
  check("the file's scores are shown", text("#moves").includes("+0.30") && text("#legend").includes("winning chances"));
  const stops = (...steps) => steps.map(step => { if (step.startsWith("#")) one(step).click(); else press(step); return view.location.hash.slice(3); }).join();
  check("mistakes are jumped to both ways", stops("m", "#next-slip", "m", "#previous-slip", "M") === "2,3,4,3,2");
  check("blunders alone are jumped to", stops("Home", "b", "Home", "#blunders", "#next-slip", "#next-slip") === "0,4,0,0,4,4");
  for (const [game, review] of [[2, "an earlier review"], [3, "one whose marks are stripped"]]) {
    await follow(`#${game}/5`);
    check(`${review} has its arrow where the move could be played`, pieceOn(one("#board [data-shape]").dataset.shape.slice(1, 3)).startsWith("black"));
    press("ArrowRight");
    check(`${review} is shown`, text("#advice").startsWith("Blunder: allows mate in 1") && text("#verdict .line").startsWith("Better"));
    press("r");
    check(`${review} has a refutation that plays`, pieceOn("f7") === "white-queen");
  }
}

async function puzzles(page) {
  const { view, all, one, box, text, check, pieceOn, follow, isInSight } = page;
  const touch = (square, kind = "pointerdown") => {
    const { left, top, width } = box("#board"), [file, rank] = [square.charCodeAt(0) - 96.5, 8.5 - square[1]];
    one("#board").dispatchEvent(new view.PointerEvent(kind, { clientX: left + (width * file) / 8, clientY: top + (width * rank) / 8, bubbles: true }));
  };
  const enter = move => { one("#typed").value = move; one("#form").requestSubmit(); };
  check("the puzzle starts after the mistake", text("#status").includes("White to play") && pieceOn("b6") === "black-pawn");
  check("board, words and buttons are in sight together", ["#board", "#status", "#controls"].every(isInSight));
  touch("d5");
  touch("f6");
  check("a wrong move is refused", text("#status").includes("Nf6+ is not the best") && pieceOn("d5") === "white-knight");
  page.checkLooks();
  one("#again").click();
  touch("d5");
  touch("c7", "pointerup");
  await pause(600);
  check("a dragged move is answered", pieceOn("c7") === "white-knight" && pieceOn("d7") === "black-king");
  enter("Nh1");
  check("an illegal move is told apart", text("#status").includes("not a legal move"));
  enter("na8");
  check("the puzzle is solved", text("#status").includes("Solved!") && text("#status").includes("fork"));
  await follow("#2");
  enter("Rb8");
  check("any mate solves", text("#status").includes("Solved!") && text("#status").includes("Rb8# mates too"));
  await follow("#3");
  enter("a8");
  check("a promotion without its piece is asked about", all("#promotions button").length === 4);
  page.print();
  check("the sheet has the diagrams and then the answers", all("#sheet figure .board").length === 3 && box("#answers").top > box("#sheet figure").bottom && text("#answers li").includes("Nc7+") && !box("#solver").width);
}

async function report(page) {
  const { view, all, text, check, box } = page;
  const card = title => all("section").find(section => section.firstChild.textContent === title);
  const column = (title, index) => [...card(title).querySelectorAll("tbody tr:not([hidden])")].map(row => row.cells[index].textContent);
  check("the top says whose score it is", text("#preface").includes("those of Alpha") && box("#preface").top < 100);
  check("openings are grouped by family", column("By opening", 0).filter(name => name.includes("French")).join() === "French Defense");
  const cells = [...card("By opening").querySelector("tbody tr").cells].map(cell => cell.getBoundingClientRect());
  check("a name and its score fit together", cells[5].right <= view.innerWidth && Math.abs(cells[5].top - cells[0].top) < 8);
  Object.assign(card("By opening").querySelector("input"), { value: 2 }).dispatchEvent(new view.Event("input"));
  check("rows of few games can be hidden", column("By opening", 0).join() === "French Defense");
  check("notes say what counts both sides, and what is inferred", card("Moves").textContent.includes("both sides") && card("How games were lost").textContent.includes("inferred"));
  const chart = card("Rating over time"), [first, second, third] = [...chart.querySelectorAll("circle")].map(point => point.cx.baseVal.value);
  check("time runs evenly", Math.round((third - second) / (second - first)) === 11);
  check("axes are labelled", all(".plot").every(plot => [...plot.querySelectorAll(".axis")].filter(label => label.textContent).length === 2));
  check("chart text is legible", all(".plot text:not(.axis)").every(label => label.getBoundingClientRect().height >= 12));
  card("Final material").querySelector("th").click();
  check("signed numbers sort as numbers", column("Final material", 0).map(cell => parseInt(cell)).every((lead, index) => lead === index - 9));
  check("no table is cut off", all(".scroll").every(frame => frame.scrollWidth <= frame.clientWidth));
  const weaknesses = card("Weaknesses by theme");
  weaknesses.querySelector("details").open = true;
  check("a weakness has its example", weaknesses.textContent.includes("allowed mate") && weaknesses.querySelector("figure .board") && weaknesses.textContent.includes("3... Nf6"));
  page.checkLooks();
}

async function tree(page) {
  const { view, all, one, box, text, check, press, pieceOn, follow, isInSight } = page;
  const rows = () => all("button.move").map(row => `${row.children[0].textContent} ${row.children[1].textContent}`).join();
  const touch = square => {
    const { left, top, width } = box("#board"), [file, rank] = [square.charCodeAt(0) - 96.5, 8.5 - square[1]];
    one("#board").dispatchEvent(new view.MouseEvent("click", { clientX: left + (width * file) / 8, clientY: top + (width * rank) / 8, bubbles: true }));
  };
  check("the first moves have their games and results", rows() === "d4! 2,c4 1" && text(".results") === "50%50%");
  check("board, buttons and moves are in sight together", ["#board", "#controls", "button.move"].every(isInSight));
  one("button.move").click();
  check("a click plays a move, whose comment is shown as text", pieceOn("d4") === "white-pawn" && text("#moves p") === "<img src=y>");
  check("a name is shown as text", text(".example").startsWith("<img src=x><"));
  page.checkLooks();
  for (const key of ["ArrowLeft", "ArrowDown", "ArrowRight"]) press(key);
  check("keys choose and play another move", pieceOn("c4") === "white-pawn" && !pieceOn("d4") && text("#title") === "English Opening");
  for (const square of ["e7", "e6", "d4", "g8", "f6"]) touch(square);
  check("a transposition has the moves of both orders", rows() === "Nc3 2,g3 1,Nf3 1" && view.location.hash === "#c4,e6,d4,Nf6");
  all(".example")[2].click();
  check("an example opens in this position", text("#title").startsWith("Gamma") && text("#moves .current") === "Nf6");
  for (const key of ["ArrowRight", "ArrowRight"]) press(key);
  check("it goes on past the tree", pieceOn("b6") === "black-pawn" && one("#next").disabled);
  page.checkLooks();
  press("Escape");
  check("the tree is back where it was", rows().startsWith("Nc3") && !pieceOn("f3"));
  await follow("#d4,Nf6,c4,e6,g3");
  check("a link leads to the end of a line", pieceOn("g3") === "white-pawn" && text("#moves").includes("ends here") && text(".example").includes("1/2-1/2"));
}

async function empty({ text, check }) {
  check("an empty result says so", /no (game|puzzle)/i.test(text("main")));
}

runChecks({ review, ownScores, puzzles, report, tree, empty });
