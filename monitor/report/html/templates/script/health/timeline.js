// What the daemon's history says of one table.

const TIMELINE_ENTRIES = 5;
// The last answer for each table, which stands until the next, so that news does not make the page jump.
const timelines = new Map();

function entriesOf(table) {
  const changes = timelines.get(table.name);
  if (!changes?.length) return make("p.quiet", changes ? "Nothing has changed since the monitor first saw it." : "Loading.");
  const entry = ({ time, summary }) => make("li", make("time.quiet", moment(secondsOf(time), table.zone)), " ", make("span", summary));
  const rest = changes.length - TIMELINE_ENTRIES;
  const all = link(`${number(rest)} earlier`, `changes#${new URLSearchParams({ table: table.name, since: "90d" })}`);
  return make("ul.timeline", changes.slice(0, TIMELINE_ENTRIES).map(entry), rest > 0 && make("li", all));
}

// It is fetched when the table is opened, since few tables are.
function timeline(table) {
  const content = make("div", entriesOf(table));
  fetched(`api/v1/changes?${new URLSearchParams({ since: "90d", table: table.name })}`, PAGE_PATIENCE_SECONDS)
    .then((response) => response.json())
    .then(({ changes }) => {
      timelines.set(table.name, changes.filter((change) => change.table === table.name));
      content.replaceChildren(entriesOf(table));
    })
    .catch(() => content.replaceChildren(make("p.quiet", "Its history could not be read.")));
  return section("Timeline", content);
}
