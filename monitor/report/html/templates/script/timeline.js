// What the daemon's history says of one table, and the commands that restore what it has lost.

const TIMELINE_ENTRIES = 30;

function restoration(commands) {
  const text = make("pre", commands.join("\n"));
  text.tabIndex = 0;
  return make("section.statements", make("h2", "Commands that restore the lost data"), text);
}

// It is fetched when the table is opened, since few tables are.
function timeline(table) {
  const content = make("div", make("p.quiet", "Loading."));
  const entry = ({ time, summary }) => make("li", make("strong", moment(Date.parse(time) / 1000)), " ", summary);
  fetch(`api/v1/changes?${new URLSearchParams({ since: "90d", table: table.name })}`)
    .then((response) => response.json())
    .then(({ changes }) => {
      const own = changes.filter((change) => change.table === table.name);
      const rest = own.length - TIMELINE_ENTRIES;
      const list = make("ul.timeline", own.slice(0, TIMELINE_ENTRIES).map(entry), rest > 0 && make("li.quiet", `and ${number(rest)} earlier`));
      content.replaceChildren(own.length ? list : make("p.quiet", "Nothing has changed since the monitor first saw it."));
    })
    .catch(() => content.replaceChildren(make("p.quiet", "Its history could not be read.")));
  return section("Timeline", content);
}
