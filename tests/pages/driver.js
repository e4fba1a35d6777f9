// Runs one group of checks on `page.html`, in frames of the sizes of a desktop and of a phone held both ways. The group's
// name follows the `#` of this page's address. The document ends up as the list of failures, and the number of checks.
const SIZES = { desktop: [1280, 800], upright: [390, 664], sideways: [844, 390] };
const failures = [];
let checkCount = 0;

const pause = (milliseconds = 20) => new Promise(resolve => setTimeout(resolve, milliseconds));

// The contrast of an element's text with the nearest background behind it, as WCAG defines it.
function contrast(view, element, part) {
  const luminance = colour => {
    const linear = colour.match(/[\d.]+/g).slice(0, 3).map(part => part / 255).map(part => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
  };
  let behind = element;
  while (view.getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
  const style = view.getComputedStyle(element, part), ink = element instanceof view.SVGElement ? style.fill : style.color;
  const [low, high] = [ink, view.getComputedStyle(behind).backgroundColor].map(luminance).sort();
  return (high + 0.05) / (low + 0.05);
}

async function openPage(size, scheme) {
  const frame = document.createElement("iframe"), [width, height] = SIZES[size];
  Object.assign(frame, { src: "page.html", width, height, style: `border:0;color-scheme:${scheme}` });
  await new Promise(resolve => { frame.onload = resolve; document.body.replaceChildren(frame); });
  const view = frame.contentWindow, all = selector => [...view.document.querySelectorAll(selector)], one = selector => all(selector)[0];
  const check = (name, holds) => { checkCount++; if (!holds) failures.push(`${size}, ${scheme}: ${name}`); };
  view.addEventListener("error", event => check(event.message, false));
  const box = selector => one(selector).getBoundingClientRect();
  return {
    view, size, scheme, all, one, box, check,
    text: selector => one(selector).textContent,
    isInSight: selector => { const { top, left, bottom, right } = box(selector); return right > left && top >= 0 && left >= 0 && bottom <= height + 1 && right <= width + 1; },
    press: (key, selector = "body") => one(selector).dispatchEvent(new view.KeyboardEvent("keydown", { key, bubbles: true })),
    type: (selector, value) => { one(selector).value = value; one(selector).dispatchEvent(new view.Event("input")); },
    pieceOn: square => one(`#board [data-square=${square}]`)?.getAttribute("href").slice(1),
    follow: async hash => { view.location.hash = hash; await pause(); },
    checkLooks() {
      const hasText = element => element.checkVisibility() && !element.closest(".board, :disabled") && [...element.childNodes].some(node => node.nodeType === 3 && node.data.trim());
      const faint = all("main *").filter(hasText).find(element => contrast(view, element) < 4.5);
      check(`"${faint?.textContent}" has a contrast of 4.5`, !faint);
      check("placeholders have that contrast too", all("[placeholder]").every(input => contrast(view, input, "::placeholder") >= 4.5));
      check("the scheme is in force", view.matchMedia(`(prefers-color-scheme: ${scheme})`).matches);
      check("nothing sticks out sideways", view.document.documentElement.scrollWidth <= width);
      check("users' text makes no markup", !one("img"));
    },
    // Swaps the rules for the screen with those for print.
    print() {
      view.dispatchEvent(new view.Event("beforeprint"));
      for (const { media } of view.document.styleSheets[0].cssRules) {
        if (media) media.mediaText = media.mediaText === "print" ? "all" : media.mediaText.includes("screen") ? "not all" : media.mediaText;
      }
    },
  };
}

async function runChecks(groups) {
  for (const [size, scheme] of [["desktop", "light"], ["desktop", "dark"], ["upright", "dark"], ["sideways", "light"]]) {
    await groups[location.hash.slice(1)](await openPage(size, scheme)).catch(error => failures.push(`${size}: ${error.stack}`));
  }
  document.body.textContent = failures.length ? failures.join("\n") : `passed ${checkCount}`;
}
