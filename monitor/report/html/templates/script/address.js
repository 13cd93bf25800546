// The address holds the whole view, so that a link, a reload or Back shows the same one.

const NO_TEAM = "(no team)";
// Each field of the address, as text. It is empty for the default.
const view = {};
// What a page tells `start`. It has the `fields` of its address, and can `draw` itself. These are optional:
//   main       the list whose open rows are in the address
//   load       prepares `report`, at the start and after news
//   fetchMore  fetches what `report` does not hold, when there is news
//   arrival    reads a new address
let page;

const controls = () => findAll("main [name]");
const isChosen = (field, value) => !view[field] || view[field] === value;

function draw() {
  page.draw();
  for (const control of controls()) {
    if (control.type === "checkbox") control.checked = Boolean(view[control.name]);
    else if (control.value !== view[control.name]) control.value = view[control.name];
  }
}

function address() {
  const open = page.main?.openKeys().map((key) => ["open", key]) ?? [];
  return `#${new URLSearchParams([...Object.entries(view).filter(([, value]) => value), ...open])}`;
}

const remember = () => history.replaceState(null, "", address());

// A step is a change that Back undoes.
function choose(changes, isStep = false) {
  Object.assign(view, changes);
  for (const list of lists) list.limit = list.pageSize;
  draw();
  if (isStep && address() !== location.hash) history.pushState(null, "", address());
  else remember();
}

function recall() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const field of [...page.fields, ...lists.map((list) => list.sortField)]) view[field] = state.get(field) ?? "";
  if (page.main) page.main.open = new Set(state.getAll("open"));
  page.arrival?.(state);
  draw();
}

// A choice stays on offer while no row has it, as during a restart, so that the filter stays and can be taken off.
function offer(field, values) {
  const select = find(`select[name=${field}]`);
  const options = ["", ...[...new Set([...values, view[field]])].filter(Boolean).sort()];
  select.parentNode.hidden = options.length < 3 && !view[field];
  if (JSON.stringify([...select.options].map((option) => option.value)) === JSON.stringify(options)) return;
  select.replaceChildren(...options.map((value) => new Option(value || "All", value)));
}

// Buttons of which one at most is pressed. `contents` gives each value's classes and children.
function drawTiles(selector, field, contents) {
  const hadFocus = find(selector).contains(document.activeElement) && document.activeElement.value;
  const tiles = contents.map(([value, classes, ...children]) => {
    const tile = button(classes, children, () => choose({ [field]: view[field] === value ? "" : value }));
    return Object.assign(tile, { value, ariaPressed: view[field] === value });
  });
  find(selector).replaceChildren(...tiles);
  tiles.find((tile) => tile.value === hadFocus)?.focus({ preventScroll: true });
}

// The notice of a page that a link has narrowed to one table.
function drawFocus(remark) {
  const showAll = button(".link", "Show all tables", () => choose({ table: "" }, true));
  const content = view.table && make("span", "Only ", make("strong", view.table), ". ", remark);
  find("#focus").hidden = !view.table;
  find("#focus").replaceChildren(...[content, viewsOf(view.table), showAll].filter(Boolean));
}

function start(description) {
  page = description;
  for (const control of controls()) {
    control.oninput = () => choose({ [control.name]: control.type === "checkbox" ? (control.checked ? "1" : "") : control.value });
  }
  onhashchange = recall;
  page.load?.();
  recall();
  if (isServed) followTheDaemon();
}
