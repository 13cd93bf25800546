// The map of the namespace, in which a directory's area is its number of objects.

const HEADER = 20, SMALLEST_HOLDER = 90, SMALLEST_LABEL = 44, LEVELS = 3;
// The top of the tree, and the directory that fills the map.
let tree, shown;

const childPath = (parent, name) => (parent.endsWith("/") ? parent + name : `${parent}/${name}`);
const liesIn = (path, directory) => path === directory || path.startsWith(childPath(directory, ""));

function readTree() {
  const all = { name: "All paths", path: "", children: [] };
  const { nodes } = report;
  for (const node of nodes) {
    node.path = node.parent < 0 ? node.name : childPath(nodes[node.parent].path, node.name);
    node.parent = nodes[node.parent] ?? all;
    node.parent.children.push(node);
    node.children = [];
    node.goes ??= node.parent.goes;
    node.table ??= node.parent.table;
    if (node.goes) node.reclaim = { [node.goes]: node.inodes };
  }
  all.inodes = sumOf(all.children, "inodes");
  tree = all.children.length === 1 ? Object.assign(all.children[0], { parent: null }) : all;
}

// The directory at a path, or else the nearest one above it that the map has.
function nearest(path, node = tree) {
  const child = node.children.find((each) => liesIn(path, each.path));
  return child ? nearest(path, child) : node;
}

// A directory's children, and one more entry for its own files and the folders that were too small to include.
function contentsOf(node) {
  const left = (node.folders ?? 0) - node.children.length;
  const rest = { name: left > 0 ? `files and ${number(left)} more folders` : "files", children: [], isRest: true };
  Object.assign(rest, { parent: node, inodes: node.inodes, reclaim: { ...node.reclaim } });
  for (const child of node.children) {
    rest.inodes -= child.inodes;
    for (const [kind, inodes] of Object.entries(child.reclaim ?? {})) rest.reclaim[kind] -= inodes;
  }
  return [...node.children, ...(rest.inodes > 1 || !node.children.length ? [rest] : [])].sort((a, b) => b.inodes - a.inodes);
}

// The squarified layout: fill a strip along the shorter side for as long as its tiles get nearer to squares.
function* layOut(nodes, { x, y, width, height }) {
  const scale = (width * height) / sumOf(nodes, "inodes");
  const areas = nodes.map((node) => node.inodes * scale);
  for (let start = 0, end = 0; start < nodes.length; start = end) {
    const side = Math.min(width, height);
    const worst = (sum, last) => Math.max((side / sum) ** 2 * areas[start], (sum / side) ** 2 / areas[last]);
    let sum = areas[end++];
    while (end < nodes.length && worst(sum + areas[end], end) <= worst(sum, end - 1)) sum += areas[end++];
    const thickness = sum / side, isColumn = width >= height;
    for (let place = start, along = 0; place < end; along += areas[place++] / thickness) {
      const length = areas[place] / thickness;
      yield [nodes[place], isColumn ? { x, y: y + along, width: thickness, height: length } : { x: x + along, y, width: length, height: thickness }];
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
}

function trailOf(node) {
  return node ? [...trailOf(node.parent), node] : [];
}

function describe(node) {
  const kinds = Object.entries(node.reclaim ?? {}).filter(([, inodes]) => inodes > 0);
  const facts = [`${number(node.inodes)} objects`, node.size, node.table && `table ${node.table}`, node.owner && `owner ${node.owner}`];
  facts.push(...kinds.map(([kind, inodes]) => `${number(inodes)} ${kind}`));
  return `${node.name}: ${facts.filter(Boolean).join(", ")}`;
}

function paint(tile, node) {
  let bottom = 0;
  for (const [kind, inodes] of Object.entries(node.reclaim ?? {})) {
    const share = Math.min((100 * inodes) / node.inodes, 100 - bottom);
    Object.assign(tile.appendChild(make(`span.fill.${kind}`)).style, { bottom: `${bottom}%`, height: `${share}%` });
    bottom += share;
  }
}

function goTo(node) {
  choose({ at: node === tree ? "" : node.path, table: "" }, true);
  find("#trail button:last-child").focus({ preventScroll: true });
}

// Places are shares of the `whole` map, so that it still fits on paper.
function* tilesOf(parent, area, levels, whole) {
  for (const [node, box] of layOut(contentsOf(parent), area)) {
    if (box.width < 1 || box.height < 1) continue;
    const canOpen = node.children.length > 0;
    const isHolder = canOpen && levels > 1 && Math.min(box.width, box.height) > SMALLEST_HOLDER && (!node.table || node.table === shown.table && levels === LEVELS);
    const tile = button(isHolder ? ".tile.holder" : ".tile", null, () => goTo(node.isRest ? parent : node));
    const across = (length) => `${(100 * length) / whole.width}%`, down = (length) => `${(100 * length) / whole.height}%`;
    Object.assign(tile.style, { left: across(box.x), top: down(box.y), width: across(box.width), height: down(box.height) });
    tile.title = tile.ariaLabel = describe(node);
    tile.onmouseenter = tile.onfocus = () => (find("#about").textContent = tile.title);
    if (!isHolder) paint(tile, node);
    if (box.width > SMALLEST_LABEL && box.height > HEADER) {
      const figure = isHolder ? `  ${number(node.inodes)}` : box.height > 2 * HEADER ? `\n${number(node.inodes)}` : "";
      tile.append(make("span.label", (node.name.split("/").pop() || node.name) + figure));
    }
    yield tile;
    if (isHolder) yield* tilesOf(node, { x: box.x + 4, y: box.y + HEADER + 2, width: box.width - 8, height: box.height - HEADER - 6 }, levels - 1, whole);
  }
}

function drawMap() {
  const map = find("#map"), node = view.table ? report.nodes.find((each) => each.table === view.table) ?? tree : nearest(view.at);
  const isOffMap = view.at && !view.table && node.path !== view.at;
  say("#off-map", isOffMap ? `${view.at} is not on the map. It may be gone, or too small to be drawn.` : "");
  // Typing in a filter changes neither.
  if (node === shown && map.dataset.width === String(innerWidth)) return;
  shown = node;
  map.dataset.width = innerWidth;
  const whole = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
  find("#trail").replaceChildren(...trailOf(node).map((step) => button(".link", step.name, () => goTo(step))));
  map.replaceChildren(...tilesOf(node, whole, LEVELS, whole));
  find("#about").textContent = describe(node);
}
