// One table in depth.

const FIRST_EXAMPLES = 2;
const LEFT_TO_THE_PLAN = "Only `monitor plan` prints a rewrite or a removal, once it has seen that nothing uses the files:";

function runbookLink(check) {
  const element = link("Runbook", isServed ? `runbooks/${check}` : `#runbook-${check}`);
  Object.assign(element, { className: "runbook", ariaLabel: `Runbook for ${check}` });
  if (!isServed) {
    element.onclick = (event) => {
      event.preventDefault();
      find(element.hash).showModal();
    };
  }
  return element;
}

function findingGroup(group, zone, isAdvised) {
  const lines = group.examples.map(([partition, text]) => make("li", partition && [make("code", partition), " "], text));
  const unlisted = group.count - lines.length;
  if (unlisted) lines.push(make("li.quiet", `and ${number(unlisted)} more; --output json has them all`));
  const summary = make("summary", `${number(group.count - FIRST_EXAMPLES)} more`);
  const origin = [
    group.began && ["Began in ", make("code", group.began), ". "],
    group.since && `First sign: ${moment(group.since, zone)}. `,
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

// The reasoning can quote another system, whose words must not become a command to copy.
function cause({ severity, title, reasoning, fix }) {
  return make(
    `article.cause.${severity}`,
    make("h3", title),
    reasoning && make("p", prose(reasoning, { canCopy: false })),
    make("p.advice", make("strong", "Fix: "), prose(fix)),
  );
}

function change({ title, settings, outcome, cost }) {
  return make(
    "li",
    make("strong", prose(title)),
    settings.length && command(settings.join("\n")),
    outcome && make("p", `Then: ${outcome}`),
    make("p.quiet", `Cost: ${cost}`),
  );
}

function statements({ script, plan, isCut }) {
  const rest = script ? (isCut ? "For all the steps, run:" : "For a fresh script, run:") : LEFT_TO_THE_PLAN;
  const title = script ? "Fix statements, for Spark SQL" : "Fix statements";
  return make("section.statements", make("h2", title), script && command(script), make("p.caption", prose(rest)), command(plan));
}

function remedies({ changes, caveats, fixes }) {
  return [
    changes.length && section("What to change", make("ol.changes", changes.map(change))),
    fixes && statements(fixes),
    caveats.length && section("Where the evidence is thin", make("ul.caption", caveats.map((line) => make("li", line)))),
  ];
}

// A command may rest on the one before it, so the first failure stops the rest.
const restoration = ({ restore }) =>
  restore.length && make("section.restore", make("h2", "Commands that restore the lost data"), command(restore.join(" &&\n")));

const cautionsOf = ({ cautions }) => cautions.length && make("ul.notice.unknown", cautions.map((line) => make("li", line)));

// Each fix is given once. `advised` has those that the causes give.
function findingsOf(table, advised) {
  return table.groups.map((group) => {
    const element = findingGroup(group, table.zone, advised.has(group.advice));
    advised.add(group.advice);
    return element;
  });
}

const definitions = (facts) => Object.entries(facts).map(([name, value]) => value && [make("dt", name), make("dd", value)]);

// What a reader needs to judge the findings: what is usual, and who writes it.
function glance(table) {
  const { habit, lastData, job, zone } = table;
  const facts = { Habit: habit, "Last data": lastData && moment(lastData, zone), "Flink job": job && jobLink(job) };
  const parts = definitions(facts).filter(Boolean).map((pair) => make("div", pair));
  return make("div.glance", parts.length && make("dl", parts), make("p.caption", viewsOf(table.name), make("span", `Times are in ${zone}.`)));
}

function jobLink({ line, url }) {
  return url ? Object.assign(link(line, url), { rel: "noreferrer" }) : line;
}

// What is printed for a table that is not open.
function briefDetail(table) {
  const partitions = report.hasPartitions && table.rows.length && partitionList(table);
  const parts = [cautionsOf(table), ...findingsOf(table, new Set()), restoration(table), partitions].filter(Boolean);
  return parts.length && make("div.panels.brief", make("div", parts));
}

function detail(table) {
  const causes = table.explanation?.causes ?? [];
  const groups = findingsOf(table, new Set(causes.map((each) => each.fix)));
  const facts = { "Last read in full": table.read ? timeOf(table.read, table.zone) : "not yet", ...table.facts };
  const trouble = make(
    "div",
    cautionsOf(table),
    restoration(table),
    causes.length && section("What is wrong, and why", causes.map(cause)),
    groups.length && section("Findings", groups),
    table.explanation && remedies(table.explanation),
    !groups.length && table.health === "healthy" && make("p", "No findings."),
    table.fixed.length && section("Fixed since the baseline", make("ul", table.fixed.map((line) => make("li", line)))),
  );
  const pictures = make(
    "div",
    table.map && partitionMap(table.map),
    table.arrivals && recentArrivals(table.arrivals),
    report.hasHistory && timeline(table),
    table.disk.length && filesOnDisk(table.disk),
    table.files && table.sizes && sizeDistribution(table.sizes),
    table.rows.length && partitionList(table),
    make("dl.facts", definitions(facts)),
  );
  return [glance(table), make("div.panels", trouble, pictures)];
}
