// Totals by database and by team, of the tables that match the filter.

const TOTALS = ["Tables", "Critical", "Warning", "Files", "Removable", "Size"];

function totalsTable(heading, tables, nameOf, filterFor) {
  const groups = new Map();
  for (const table of tables) (groups.get(nameOf(table)) ?? groups.set(nameOf(table), []).get(nameOf(table))).push(table);
  const lines = [...groups].map(([name, members]) => {
    const sum = (field, spell) => {
      const known = members.filter((table) => table[field] !== null);
      return known.length ? spell(sumOf(known, field)) : "–";
    };
    const having = (health) => number(members.filter((table) => table.health === health).length);
    const label = name === NO_TEAM ? name : make("button", name);
    // A `?` stands for each character that the filter box would take as more than itself.
    if (name !== NO_TEAM) label.onclick = () => choose({ filter: filterFor(name.replace(/[\s*]/g, "?")) });
    const figures = [number(members.length), having("critical"), having("warning"), sum("files", number), sum("removable", number), sum("size", size)];
    const cells = figures.map((figure, position) => {
      const cell = make("td.number", figure);
      cell.dataset.title = TOTALS[position];
      return cell;
    });
    return { name, line: make("tr", make("th", label), cells) };
  });
  lines.sort((first, second) => first.name.localeCompare(second.name));
  const headings = TOTALS.map((name) => make("th.number", name));
  const head = make("thead", make("tr", make("th", heading), headings));
  return make("div.scroll", make(`table.by-${heading.toLowerCase()}`, head, make("tbody", lines.map(({ line }) => line))));
}

function drawTotals(tables) {
  const byTeam = tables.some((table) => table.team) && totalsTable("Team", tables, (table) => table.team ?? NO_TEAM, (name) => `team=${name}`);
  const byDatabase = totalsTable("Database", tables, (table) => table.database, (name) => `${name}.*`);
  find("#totals > div").replaceChildren(...[byDatabase, byTeam].filter(Boolean));
}

// On a phone, or under an incident of many tables, they would push the list off the screen.
find("#totals").open = matchMedia("(min-width: 46rem)").matches && report.tables.length > 1 && !find(".incident");
