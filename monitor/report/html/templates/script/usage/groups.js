// The quotas, and who holds the objects.

// It never rounds to nothing or to everything.
const percent = (share) => (share > 0 && share < 0.01 ? "<1%" : share > 0.99 && share < 1 ? "99%" : `${Math.round(100 * share)}%`);
const shareCell = (share) => make("div.share", bar(share), make("span", percent(share)));

const quotas = new List("#quota-list", {
  id: "quotas",
  noun: "quota",
  sort: "rank",
  pageSize: 5,
  classOf: (quota) => (quota.is_urgent ? ".urgent" : ""),
  columns: [
    { key: "rank", title: "State", style: ".health", rising: true, cell: (quota) => make(`span.badge.${quota.is_urgent ? "critical" : "healthy"}`, quota.is_urgent ? "urgent" : "has room") },
    textColumn("name", "Directory", ".name"),
    { title: "Used", style: ".number.medium", cell: (quota) => quota.used, fold: (quota) => quota.used },
    numberColumn("share", "Full", shareCell),
    { title: "Left", style: ".number.medium", cell: (quota) => quota.left, fold: (quota) => `${quota.left} left` },
    { ...numberColumn("days_left", "Days left", (_, quota) => quota.days, ".medium"), rising: true, isShown: () => report.hasBaseline },
  ],
});

// A table or a team leads to its own items.
function holderCell(grouping, { name }) {
  if (name === report.outside || !["table", "team"].includes(grouping)) return name;
  return button(".link", name, () => {
    choose({ [grouping]: name }, true);
    find(grouping === "table" ? "#focus" : "#reclaim").scrollIntoView();
  });
}

const groups = Object.entries(report.titles).map(([grouping, title]) => {
  const has = (field) => () => report.groups[grouping]?.some((row) => row[field]) ?? false;
  const list = new List(`#by-${grouping}`, {
    id: `${grouping}-rows`,
    noun: "row",
    sort: "-inodes",
    pageSize: 10,
    columns: [
      { key: "name", title, style: ".name", rising: true, cell: (row) => holderCell(grouping, row) },
      numberColumn("inodes", "Objects", (amount) => number(amount)),
      { title: "Share", style: ".number.medium", cell: (row) => shareCell(row.inodes / report.total), fold: (row) => percent(row.inodes / report.total) },
      numberColumn("bytes", "Size", size, ".medium", (text) => text),
      { ...numberColumn("growth", "Growth", (amount) => signed(amount)), isShown: () => report.hasBaseline },
      { ...numberColumn("moved", "Moved", (amount) => signed(amount), ".medium"), isShown: has("moved"), hint: "Objects that came or left with a table" },
    ],
  });
  list.root.firstChild.prepend(make("h3", `By ${title.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`));
  return [grouping, list];
});

function drawGroups() {
  quotas.root.hidden = !report.quotas.length;
  quotas.show(report.quotas);
  for (const [grouping, list] of groups) {
    const rows = report.groups[grouping] ?? [];
    const isWanted = (row) => grouping !== "table" || (isChosen("table", row.name) && isChosen("team", row.team));
    list.root.hidden = !rows.length || Boolean(view.table && grouping !== "table");
    list.show(matching(rows, view.holder, (row) => [row.name]).filter(isWanted), rows.length);
  }
}
