// A table's partition map, recent arrivals, file sizes, files on disk and partition list.

const SIZE_CLASSES = ["under 1 MiB", "1–5 MiB", "5–20 MiB", "20–64 MiB", "64–128 MiB", "128–512 MiB", "512 MiB and up"];
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

function cellTime(unit, firstDay, column) {
  if (unit === "day") return `${firstDay} ${String(column).padStart(2, "0")}:00`;
  if (unit === "year") return `${firstDay.slice(0, 5)}${String(column + 1).padStart(2, "0")}`;
  return new Date(Date.parse(firstDay) + column * 86_400_000).toISOString().slice(0, 10);
}

const stateOf = (cell) => cell[3] ?? "no finding";

function describe(cell) {
  if (!cell) return "no partition";
  const [partitions, files, bytes, , ...checks] = cell;
  const figures = [partitions > 1 && count(partitions, "partition"), count(files, "file"), size(bytes)];
  const verdict = stateOf(cell) + (checks.length ? ` (${checks.join(", ")})` : "");
  return [verdict, ...(partitions ? figures : [])].filter(Boolean).join(", ");
}

function partitionMap({ unit, columns, rows, leftOut }) {
  const readout = make("p.caption.readout", "Point at a cell, or use the arrow keys, for its figures.");
  const cells = rows.map(([firstDay, row]) =>
    row.map((cell, column) => {
      const element = make(cell ? `td.${classOf(stateOf(cell))}` : "td");
      element.ariaLabel = `${cellTime(unit, firstDay, column)}: ${describe(cell)}`;
      element.tabIndex = -1;
      element.onmouseenter = element.onfocus = () => (readout.textContent = element.ariaLabel);
      return element;
    }),
  );
  const grid = make(
    `table.map.by-${unit}`,
    make("thead", make("tr", make("th", { day: "Day", week: "Week of", year: "Year" }[unit]), columns.map((name) => make("th", name)))),
    make("tbody", rows.map(([day], row) => make("tr", make("th", unit === "year" ? day.slice(0, 4) : day), cells[row]))),
  );
  grid.role = "grid";
  grid.ariaLabel = "Partition health";
  // The map is one tab stop, and the arrow keys move within it.
  let stop = cells.flat().findLast((cell) => cell.className);
  stop.tabIndex = 0;
  grid.onkeydown = (event) => {
    const [down, right] = MOVES[event.key] ?? [];
    const next = cells[event.target.parentNode.sectionRowIndex + down]?.[event.target.cellIndex - 1 + right];
    if (!next) return;
    event.preventDefault();
    stop.tabIndex = -1;
    stop = next;
    stop.tabIndex = 0;
    stop.focus();
  };
  const states = new Set(rows.flatMap(([, row]) => row.filter(Boolean).map(stateOf)));
  return section(
    `Partitions, newest ${rows.length > 1 ? count(rows.length, unit) : unit}`,
    make("div.scroll", grid),
    make("p.legend", [...states].map(badge), make("span.quiet", "blank: no partition")),
    leftOut && make("p.caption", `Not on the map: ${count(leftOut, "partition")} (older, future or undated).`),
    readout,
  );
}

function recentArrivals({ unit, points, low, high, range }) {
  const top = Math.max(high, ...points.map(([, value]) => value)) || 1;
  const height = (value) => `${(100 * value) / top}%`;
  const band = make("div.band");
  band.style.bottom = height(low);
  band.style.height = height(high - low);
  const bars = points.map(([label, value]) => {
    const column = make("div.arrival");
    column.style.height = height(value);
    column.role = "img";
    column.title = column.ariaLabel = `${label}: ${unit === "bytes" ? size(value) : duration(value)}`;
    return column;
  });
  const caption = `${points[0][0]} to ${points.at(-1)[0]}. The band is the usual ${unit === "bytes" ? "size" : "pause"}: ${range}.`;
  return section("Recent arrivals", make("div.arrivals", bars, band), make("p.caption", caption));
}

function sizeDistribution(counts) {
  const rows = counts.map((files, position) =>
    make("tr", make("th", SIZE_CLASSES[position]), make("td", bar(files / Math.max(...counts))), make("td.number", number(files))),
  );
  return section("Files by size", make("table.sizes", rows));
}

function filesOnDisk(uses) {
  const [files, bytes] = [1, 2].map((field) => sumOf(uses, field));
  const line = ([use, amount, weight]) => make("tr", make("th", use), make("td", bar(amount / files)), make("td.number", number(amount)), make("td.number", size(weight)));
  const total = make("tr.total", make("th", "On disk"), make("td"), make("td.number", number(files)), make("td.number", size(bytes)));
  return section("Live files, and all that is on disk", make("table.disk", uses.map(line), total));
}

function partitionList({ rows, partitions }) {
  const line = (tag, cells) => make("tr", cells.map((text, at) => make(at % 5 ? `${tag}.number` : tag, text)));
  const headings = line("th", ["Partition", "Files", "Size", "Average", "In progress", "State"]);
  return section(
    rows.length < partitions ? `The ${rows.length} partitions with most files, of ${number(partitions)}` : "Partitions",
    Object.assign(make("div.scroll", make("table.partitions", headings, rows.map((cells) => line("td", cells)))), { tabIndex: 0 }),
  );
}
