// One table in depth.

const FIRST_EXAMPLES = 2;

function runbookLink(check) {
  const link = make("a.runbook", "Runbook");
  link.ariaLabel = `Runbook for ${check}`;
  link.href = isServed ? `runbooks/${check}` : `#runbook-${check}`;
  if (!isServed) {
    link.onclick = (event) => {
      event.preventDefault();
      find(link.hash).showModal();
    };
  }
  return link;
}

function findingGroup(group, isAdvised) {
  const lines = group.examples.map(([partition, text]) => make("li", partition && [make("code", partition), " "], text));
  const unlisted = group.count - lines.length;
  if (unlisted) lines.push(make("li.quiet", `and ${number(unlisted)} more; --output json has them all`));
  const summary = make("summary", `${number(group.count - FIRST_EXAMPLES)} more`);
  const origin = [
    group.began && ["Began in ", make("code", group.began), ". "],
    group.since && `First sign: ${moment(group.since)}. `,
  ];
  return make(
    `article.finding.${group.label}`,
    make("h3", badge(group.label), " ", group.title, group.change && make("span.tag", group.change)),
    make("p.origin", origin, runbookLink(group.check)),
    make("ul", lines.splice(0, FIRST_EXAMPLES)),
    lines.length && make("details", summary, make("ul", lines)),
    !isAdvised && make("p.advice", make("strong", group.label === "silenced" ? "Silenced: " : "Fix: "), prose(group.advice)),
  );
}

function cause({ severity, title, reasoning, fix }) {
  return make(
    `article.cause.${severity}`,
    make("h3", title),
    reasoning && make("p", prose(reasoning)),
    make("p.advice", make("strong", "Fix: "), prose(fix)),
  );
}

function change({ title, settings, outcome, cost }) {
  return make(
    "li",
    make("strong", prose(title)),
    settings.map((line) => make("code", line)),
    outcome && make("p", `Then: ${outcome}`),
    make("p.quiet", `Cost: ${cost}`),
  );
}

function statements({ script, command, isCut }) {
  const rest = isCut ? "For all the steps, run " : "For a fresh script, run ";
  const text = make("pre", script);
  text.tabIndex = 0;
  return make("section.statements", make("h2", "Fix statements, for Spark SQL"), text, make("p.caption", rest, make("code", command)));
}

function remedies({ changes, caveats, fixes }) {
  return [
    changes.length && section("What to change", make("ol.changes", changes.map(change))),
    fixes && statements(fixes),
    caveats.length && section("Where the evidence is thin", make("ul.caption", caveats.map((line) => make("li", line)))),
  ];
}

function jobLink({ line, url }) {
  if (!url) return line;
  return Object.assign(make("a", line), { href: url, rel: "noreferrer" });
}

// A brief detail has no pictures, statements or facts. It is what is printed for a table that is not open.
function detail(table, isBrief) {
  const advised = new Set(isBrief ? [] : table.explanation?.causes.map((each) => each.fix));
  const groups = table.groups.map((group) => {
    const element = findingGroup(group, advised.has(group.advice));
    advised.add(group.advice);
    return element;
  });
  const cautions = table.cautions.length && make("ul.notice.unknown", table.cautions.map((line) => make("li", line)));
  const facts = { "Last read in full": table.read ? timeOf(table.read) : "not yet", ...table.facts };
  if (table.job) facts["Flink job"] = jobLink(table.job);
  const content = isBrief ? make("div.panels.brief", make("div", cautions, groups)) : make(
    "div.panels",
    make(
      "div",
      cautions,
      table.explanation?.causes.length && section("What is wrong, and why", table.explanation.causes.map(cause)),
      groups.length && section("Findings", groups),
      table.restore.length && restoration(table.restore),
      table.explanation && remedies(table.explanation),
      !groups.length && table.health === "healthy" && make("p", "No findings."),
      table.fixed.length && section("Fixed since the baseline", make("ul", table.fixed.map((line) => make("li", line)))),
    ),
    make(
      "div",
      table.map && partitionMap(table.map),
      table.arrivals && recentArrivals(table.arrivals),
      table.files && table.sizes && sizeDistribution(table.sizes),
      table.rows.length && partitionList(table),
      report.hasHistory && timeline(table),
      make("dl", Object.entries(facts).map(([name, value]) => [make("dt", name), make("dd", value)])),
    ),
  );
  const cell = make("td", content);
  cell.colSpan = findAll("#tables > thead th").length;
  return make("tr.detail", cell);
}
