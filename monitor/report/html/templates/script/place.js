// Drawing a page again without losing the reader's place, and printing all of it.

const FOCUSABLE = "a, button, input, summary, [tabindex]";

// The parts that are drawn again, each under a name that outlasts the drawing.
function regions() {
  const named = new Map(findAll("[data-live], #focus, #totals, #trail, #map").map((part) => [`#${part.id}`, part]));
  for (const line of findAll(".row[data-name]")) named.set(`row ${line.dataset.name}`, line);
  for (const each of findAll(".detail")) named.set(`detail ${each.previousSibling.dataset.name}`, each);
  return named;
}

function placeIn(element) {
  return {
    top: element.getBoundingClientRect().top,
    bottom: element.getBoundingClientRect().bottom,
    focus: element.contains(document.activeElement) ? findAll(FOCUSABLE, element).indexOf(document.activeElement) : -1,
    unfolded: findAll("details", element).map((each) => each.open),
    scrolled: findAll(".scroll, pre", element).map((each) => [each.scrollLeft, each.scrollTop]),
  };
}

// Returns a function that puts the reader back.
function markPlace() {
  const places = new Map([...regions()].map(([name, element]) => [name, placeIn(element)]));
  const inSight = [...places].filter(([name, { top, bottom }]) => name[0] !== "#" && bottom > 0 && top < innerHeight);
  // A reader follows an open table wherever it moves. Otherwise, one who is at the top stays there.
  const anchors = [...inSight.filter(([name]) => name.startsWith("detail")), ...inSight];
  const isAtTop = scrollY === 0;
  return () => {
    const drawn = regions();
    for (const [name, { focus, unfolded, scrolled }] of places) {
      const element = drawn.get(name);
      if (!element) continue;
      findAll("details", element).forEach((each, position) => (each.open = unfolded[position] ?? false));
      findAll(".scroll, pre", element).forEach((each, position) => each.scrollTo(...(scrolled[position] ?? [0, 0])));
      findAll(FOCUSABLE, element)[focus]?.focus({ preventScroll: true });
    }
    const [name, place] = anchors.find(([each]) => drawn.has(each)) ?? [];
    if (name && !isAtTop) scrollBy(0, drawn.get(name).getBoundingClientRect().top - place.top);
  };
}

let afterPrinting;
let foldedParts = [];
function setPrinting(isNowPrinting) {
  if (isNowPrinting === isPrinting || !page) return;
  isPrinting = isNowPrinting;
  if (isPrinting) afterPrinting = markPlace();
  draw();
  afterPrinting();
  if (isPrinting) foldedParts = findAll("details:not([open])");
  for (const part of foldedParts) part.open = isPrinting;
}
// Chromium's media query flickers while it prints, so the events outrank it.
let isBetweenEvents = false;
onbeforeprint = () => setPrinting((isBetweenEvents = true));
onafterprint = () => setPrinting((isBetweenEvents = false));
matchMedia("print").onchange = (event) => setPrinting(isBetweenEvents || event.matches);
