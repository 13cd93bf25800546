// The page of changes: incidents, the log of what changed, and each table's punctuality and growth.

const DEFAULT_PERIOD = "7d";
// The daemon's answer, and the period that was last asked for.
let answer = null, askedPeriod = null;

const zone = () => (view.table && Object.hasOwn(report.zones, view.table) ? report.zones[view.table] : report.zone);
const timeColumn = (key, title, style) => ({ key, title, style, cell: (row) => make("time", moment(row[key], zone())), fold: (row) => moment(row[key], zone()) });
const tableLink = (row) => link(row.table, `#${new URLSearchParams({ table: row.table, ...(view.since && { since: view.since }) })}`);
const tableColumn = { key: "table", title: "Table", style: ".name", rising: true, cell: tableLink };
const stateOf = (incident) => (incident.closed ? `ended after ${duration(incident.seconds)}` : `open for ${duration(incident.seconds)}`);

const incidents = new List("#incident-list", {
  id: "incidents",
  noun: "incident",
  sort: "rank",
  pageSize: 10,
  columns: [
    { key: "rank", title: "Severity", style: ".health", rising: true, cell: (row) => (row.closed ? make("span.badge.healthy", "ended") : badge(row.severity)) },
    tableColumn,
    { title: "What happened", style: ".medium.trouble", cell: (row) => [row.summary, make("p.caption", row.checks.join(", "))], fold: (row) => row.summary },
    timeColumn("began", "Began", ".wide"),
    { key: "seconds", title: "Length", style: ".wide.number", cell: stateOf, fold: stateOf },
  ],
});

const log = new List("#change-list", {
  id: "log",
  noun: "change",
  isMain: true,
  sort: "-at",
  pageSize: 25,
  columns: [timeColumn("at", "Time", ".medium"), tableColumn, textColumn("kind", "Kind", ".wide.kind"), { title: "Change", style: ".medium.trouble", cell: (row) => row.summary, fold: (row) => row.summary }],
});

const records = new List("#table-list", {
  id: "records",
  noun: "table",
  sort: "-lateDays",
  pageSize: 10,
  columns: [
    tableColumn,
    textColumn("team", "Team", ".medium"),
    numberColumn("lateDays", "Late days", (days, row) => `${number(days)} of ${number(row.days_watched)}`),
    numberColumn("files", "Files", (amount) => number(amount), ".medium"),
    numberColumn("files_added", "Files added", (amount) => signed(amount)),
    numberColumn("bytes", "Size", size, ".medium"),
    numberColumn("bytes_added", "Size added", (amount) => signed(amount, size), ".medium"),
  ],
});

function prepared({ since, changes, incidents, tables }) {
  const labels = new Map(tables.map((table) => [table.name, table.labels]));
  const holder = (table) => ({ table, labels: labels.get(table) ?? {}, team: labels.get(table)?.[report.teamLabel] ?? null });
  return {
    since: secondsOf(since),
    changes: changes.map((each) => ({ ...each, ...holder(each.table), at: secondsOf(each.time) })),
    // Open ones first, and of those the critical.
    incidents: incidents.map((each) => ({ ...each, ...holder(each.table), began: secondsOf(each.opened), rank: each.closed ? 2 : Number(each.severity !== "critical") })),
    tables: tables.map((each) => ({ ...each, ...holder(each.name), lateDays: each.days_watched - each.days_on_time })),
  };
}

async function fetchChanges() {
  const period = (askedPeriod = view.since || DEFAULT_PERIOD);
  try {
    const response = await fetched(`api/v1/changes?${new URLSearchParams({ since: period })}`, PAGE_PATIENCE_SECONDS);
    const fresh = prepared(await response.json());
    if (period === askedPeriod) answer = fresh;
    say("#unread", "");
  } catch {
    say("#unread", `The changes of the last ${period} could not be read.`);
  }
}

function chosen(rows) {
  const termsOf = (row) => [row.table, row.kind, row.summary, ...(row.checks ?? []), ...Object.entries(row.labels).map((label) => label.join("="))];
  return matching(rows, view.filter, termsOf).filter((row) => isChosen("table", row.table) && isChosen("team", row.team ?? NO_TEAM));
}

function drawChanges() {
  if (askedPeriod !== (view.since || DEFAULT_PERIOD)) fetchChanges().then(draw);
  const { since, ...all } = answer ?? { changes: [], incidents: [], tables: [] };
  const isUnknown = answer && !all.tables.some((row) => row.table === view.table);
  drawFocus(isUnknown && "This monitor has no history of it in this period.");
  offer("team", all.tables.map((row) => row.team ?? NO_TEAM));
  offer("kind", all.changes.map((row) => row.kind));
  incidents.show(chosen(all.incidents), all.incidents.length);
  log.show(chosen(all.changes).filter((row) => isChosen("kind", row.kind)), all.changes.length);
  records.show(chosen(all.tables), all.tables.length);
  if (!answer) return;
  const stillOpen = incidents.rows.filter((row) => !row.closed).length;
  const amounts = `${count(incidents.rows.length, "incident")}, ${number(stillOpen)} still open, and ${count(log.rows.length, "change")}`;
  say("#headline", `${amounts} since ${moment(since, zone())}`);
}

start({ fields: ["table", "filter", "since", "team", "kind"], draw: drawChanges, fetchMore: fetchChanges });
