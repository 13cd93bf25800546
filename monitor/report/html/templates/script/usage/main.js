// The page of capacity.

function holdings() {
  const row = report.groups.table?.find((each) => each.name === view.table);
  return row ? `It holds ${count(row.inodes, "object")} and ${size(row.bytes)}.` : "It is not among the tables that were counted.";
}

start({
  fields: ["at", "table", "filter", "kind", "team", "owner", "here", "holder"],
  main: items,
  load() {
    readTree();
    find("#legend").replaceChildren(...[...report.kinds, "stays"].map((kind) => make("li", kindOf({ kind }))));
  },
  draw() {
    drawFocus(view.table && holdings());
    drawMap();
    drawItems();
    drawGroups();
  },
});
addEventListener("resize", drawMap);
