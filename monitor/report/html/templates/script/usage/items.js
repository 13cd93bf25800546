// What can be reclaimed, what is withheld, and the script of the items that the reader chooses.

const NO_OWNER = "(unknown)";
const SCRIPT_NAME = "reclaim.sh";
const chosenItems = new Set();

const kindOf = (row) => make(`span.kind.${row.kind}`, row.kind);
const dateColumn = (key, title) => ({ ...textColumn(key, title, ".wide.number"), fold: (item) => item[key] && `${title.toLowerCase()} ${item[key]}` });
const kindColumn = { ...textColumn("kind", "Kind", ".medium"), cell: kindOf };

function checkbox(item) {
  const box = Object.assign(make("input"), { type: "checkbox", checked: chosenItems.has(item), ariaLabel: `Choose ${item.kind} ${item.place}` });
  box.onchange = () => {
    if (!chosenItems.delete(item)) chosenItems.add(item);
    drawChoices();
  };
  return make("label", box);
}

function instruction(item) {
  if (isServed) return "This checks it again, and prints the commands if nothing uses it. For a long list, add --output html.";
  return item.removes ? "Take the # off each line to run it." : "This prints the fix, and runs nothing.";
}

function itemDetail(item) {
  const onMap = link("Show on the map", `#${new URLSearchParams({ at: item.path })}`);
  onMap.onclick = (event) => {
    event.preventDefault();
    goTo(nearest(item.path));
    find("#trail").scrollIntoView({ block: "center" });
  };
  return make(
    "div.item",
    make("p", make("code", item.path), `: ${item.summary}.`),
    make("p", make("strong", "Risk: "), report.risks[item.risk]),
    make("p.caption", instruction(item)),
    command(item.removes ? item.command : item.command.replace(/^# /gm, "")),
    make("p.caption.links", make("span.views", onMap), item.table && viewsOf(item.table)),
  );
}

const items = new List("#item-list", {
  id: "items",
  noun: "item",
  isMain: true,
  sort: "-inodes",
  pageSize: 50,
  keyOf: (item) => item.key,
  detailOf: itemDetail,
  printedDetailOf: itemDetail,
  columns: [
    { title: make("span.offscreen", "Chosen"), style: ".choose", cell: checkbox, isShown: () => !isServed },
    kindColumn,
    { key: "place", title: "What", style: ".name", rising: true, cell: (item) => make("button.place", item.place) },
    numberColumn("inodes", "Objects", (amount) => number(amount)),
    numberColumn("bytes", "Size", size, ".medium", (text) => text),
    { ...textColumn("team", "Team", ".wide"), fold: (item) => item.team && `team ${item.team}` },
    { ...textColumn("owner", "Owner", ".wide"), fold: (item) => item.owner && `owner ${item.owner}` },
    dateColumn("lastWrite", "Last write"),
    { ...dateColumn("lastRead", "Last read"), isShown: () => !isServed },
  ],
});

const withheld = new List("#withheld", {
  id: "withheld-items",
  noun: "item",
  sort: "kind",
  pageSize: 10,
  columns: [kindColumn, textColumn("place", "What", ".name"), textColumn("reason", "Why", ".trouble")],
});

// Every filter but that of kinds, whose tiles count what the others leave.
function filtered(rows) {
  const termsOf = ({ place, path, table, kind, team, owner }) => [place, path, table, kind, team, owner, team && `team=${team}`, owner && `owner=${owner}`];
  const isHere = (row) => !view.here || !shown.path || liesIn(row.path, shown.path) || liesIn(shown.path, row.path);
  return matching(rows, view.filter, termsOf).filter(
    (row) => isChosen("table", row.table) && isChosen("team", row.team ?? NO_TEAM) && isChosen("owner", row.owner ?? NO_OWNER) && isHere(row),
  );
}

function drawItems() {
  const matches = filtered(report.items), isOfKind = (row) => isChosen("kind", row.kind);
  const tile = (kind) => {
    const some = matches.filter((item) => item.kind === kind), bytes = sumOf(some, "bytes");
    const amounts = count(some.length, "item") + (bytes ? `, ${size(bytes)}` : "");
    return [kind, `.${kind}`, kindOf({ kind }), make("strong", number(sumOf(some, "inodes"))), make("span.caption", amounts)];
  };
  // The address may name a kind that this report lacks.
  const kinds = report.kinds.includes(view.kind) || !/^[a-z]+$/.test(view.kind) ? report.kinds : [...report.kinds, view.kind];
  drawTiles("#kinds", "kind", kinds.map(tile));
  for (const each of findAll("#kinds button")) each.dataset.kind = each.value;
  offer("team", [...report.items, ...report.withheld].map((item) => item.team ?? NO_TEAM));
  offer("owner", report.items.map((item) => item.owner ?? NO_OWNER));
  items.show(matches.filter(isOfKind), report.items.length);
  withheld.show(filtered(report.withheld).filter(isOfKind), report.withheld.length);
  withheld.root.hidden = !report.withheld.length;
  if (!isServed) drawChoices();
}

function amountsOf(some) {
  return `${count(some.length, "item")}, with ${count(sumOf(some, "inodes"), "object")} and ${size(sumOf(some, "bytes"))}`;
}

function drawChoices() {
  const hidden = chosenItems.size - items.rows.filter((item) => chosenItems.has(item)).length;
  const amounts = `Chosen: ${amountsOf([...chosenItems])}${hidden ? `. The filter hides ${number(hidden)} of them` : ""}.`;
  find("#choices").hidden = !report.items.length;
  find("#chosen").textContent = chosenItems.size ? amounts : "Choose items to get one script for them.";
  find("#choose-all").textContent = `Choose all ${number(items.rows.length)}`;
  for (const each of findAll("#choose-none, #copy-script, #download-script")) each.disabled = !chosenItems.size;
}

// Its commands are commented out with one #, and its remarks with two, so that the first can be lifted out.
function script() {
  const chosen = report.items.filter((item) => chosenItems.has(item));
  const remarks = (...lines) => lines.map((line) => `## ${line}`).join("\n");
  const head = remarks(
    `${amountsOf(chosen)}, as monitor usage found them at ${report.moment}.`,
    "What was unused then may be in use now. If this is old, run monitor usage again.",
    "Every command is commented out. Read each risk, and delete what you do not want. Then run:",
    `  bash -e <(sed -n 's/^# //p' ${SCRIPT_NAME})`,
    report.trashNote,
  );
  const block = (item) => `${remarks(`${item.kind}: ${item.path}: ${item.summary}.`, `Risk: ${report.risks[item.risk]}`)}\n${item.command}`;
  return `${[head, ...chosen.map(block)].join("\n\n")}\n`;
}

function download() {
  const href = URL.createObjectURL(new Blob([script()], { type: "text/x-shellscript" }));
  Object.assign(make("a"), { href, download: SCRIPT_NAME }).click();
}

function chooseItems(rows) {
  if (!rows.length) chosenItems.clear();
  for (const item of rows) chosenItems.add(item);
  items.draw();
  drawChoices();
}

if (!isServed) {
  find("#choose-all").onclick = () => items.rows.length && chooseItems(items.rows);
  find("#choose-none").onclick = () => chooseItems([]);
  find("#copy-script").onclick = ({ target }) => copy(script(), target);
  find("#download-script").onclick = download;
}
