// The page of health: its tiles, and the list of tables.

// A table that a link names, and that has not been shown yet.
let sought = null;

const tableNamed = (name) =>
  report.tables.find((table) => table.name === name) ??
  report.tables.find((table) => [table.name, ...table.aliases].some((each) => each.toLowerCase() === name.toLowerCase()));

function nameCell(table) {
  const changes = ["new", "worse", "fixed"].filter((word) => table.changes[word]);
  return [
    make("button", table.name),
    table.unread && make("span.tag.unread", table.unread),
    changes.map((word) => make("span.tag", `${number(table.changes[word])} ${word}`)),
  ];
}

const leadingCause = (table) => table.explanation?.causes[0]?.title;

function troubleCell(table) {
  const checks = table.groups.map((group) => group.check + (group.label === "silenced" ? " (silenced)" : ""));
  return [leadingCause(table), checks.length && make("p.caption", [...new Set(checks)].join(", "))];
}

// A first click shows the worst end: the most files, but the smallest average.
const tables = new List("#list", {
  id: "tables",
  noun: "table",
  isMain: true,
  sort: "rank",
  keyOf: (table) => table.name,
  detailOf: detail,
  printedDetailOf: briefDetail,
  columns: [
    { key: "rank", title: "Health", style: ".health", rising: true, cell: (table) => badge(table.health) },
    { key: "name", title: "Table", style: ".name", rising: true, cell: nameCell },
    { title: "What is wrong", style: ".wide.trouble", cell: troubleCell, fold: leadingCause },
    numberColumn("partitions", "Partitions", (amount) => (amount ? number(amount) : "–"), ".medium", (_, amount) => count(amount, "partition")),
    numberColumn("files", "Files", (amount) => number(amount)),
    numberColumn("size", "Size", size, ".medium", (text) => text),
    { ...numberColumn("removable", "Removable", (amount) => number(amount), ".medium", (text) => `${text} removable`), hint: "Files that merging would remove" },
    { ...numberColumn("average", "Average file", size, ".wide"), rising: true, fold: null },
    { ...numberColumn("read", "Last read", (time, table) => timeOf(time, table.zone), ".wide.read"), rising: true, fold: null, hint: "When it was last read in full" },
  ],
});

function matchingTables() {
  const keywords = new Map(report.healthWords.map((word) => [classOf(word), (table) => table.health === word]));
  keywords.set("unread", (table) => table.unread);
  const termsOf = ({ name, aliases, labels, format, groups }) =>
    [name, ...aliases, ...labels, format, `format=${format}`, ...groups.flatMap((group) => [group.check, group.reason])];
  const onlyRegressed = view.regressed && !find("#regressed").parentNode.hidden;
  return matching(report.tables, view.filter.replace(/\bnot judged\b/gi, "not-judged"), termsOf, keywords)
    .filter((table) => isChosen("health", table.health) && isChosen("format", table.format) && isChosen("team", table.team ?? NO_TEAM))
    .filter((table) => !onlyRegressed || table.changes.new || table.changes.worse);
}

// The pressed tile stays when its count falls to zero, as it does during a restart.
function drawHealthTiles() {
  const counts = report.healthWords.map((word) => [word, report.tables.filter((table) => table.health === word).length]);
  const tile = ([word, amount]) => [word, `.${classOf(word)}`, make("strong", number(amount)), " ", make("span.badge", word)];
  drawTiles("#tiles", "health", counts.filter(([word, amount]) => amount || word === view.health).map(tile));
}

// Opens the table that a link names and scrolls to it, or says why it cannot.
function drawHealth() {
  const wanted = sought && tableNamed(sought), matches = matchingTables();
  if (wanted) tables.open.add(wanted.name);
  drawHealthTiles();
  offer("format", report.tables.map((table) => table.format));
  offer("team", report.tables.map((table) => table.team ?? NO_TEAM));
  tables.show(matches, report.tables.length);
  drawTotals(matches);
  const line = wanted && findAll(".row").find((each) => each.dataset.name === wanted.name);
  const why = wanted ? "does not match the filter. Clear the filter to see it." : `is not in this report. ${report.whyAbsent}`;
  if (line) sought = null;
  say("#unshown", sought ? `${sought} ${why}` : "");
  // After the reader's earlier place has been restored.
  if (line) queueMicrotask(() => line.scrollIntoView({ block: "start" }));
}

for (const dialog of findAll("dialog")) dialog.querySelector("button").onclick = () => dialog.close();
// A link to the table that is already open changes no address, and must still scroll to it.
find("#notices").addEventListener("click", ({ target }) => {
  if (target.hash && target.hash === location.hash) recall();
});
// The browser's own idea of where the reader was would undo the scroll to a linked table.
history.scrollRestoration = location.hash.includes("open=") ? "manual" : "auto";

start({
  fields: ["filter", "health", "format", "team", "sort", "regressed"],
  main: tables,
  draw: drawHealth,
  load: () => report.tables.forEach((table, rank) => (table.rank = rank)),
  arrival(state) {
    sought = state.get("open");
    if (!report.healthWords.includes(view.health)) view.health = "";
    if (report.tables.length === 1) tables.open.add(report.tables[0].name);
  },
});
