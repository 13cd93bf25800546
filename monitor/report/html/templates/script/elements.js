"use strict";
// Names are untrusted, so they enter the page only as text nodes, through `make`.

const find = (selector) => document.querySelector(selector);
const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = new Intl.NumberFormat("en").format;
const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

function size(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  for (; bytes >= 1024 && units.length > 1; units.shift()) bytes /= 1024;
  return `${Number(bytes.toFixed(bytes < 10 ? 1 : 0))} ${units[0]}`;
}

function duration(seconds) {
  const [unit, length] = [["d", 86400], ["h", 3600], ["min", 60]].find(([, each]) => seconds >= 2 * each) ?? ["s", 1];
  return `${Math.max(Math.floor(seconds / length), 0)} ${unit}`;
}

const signed = (amount, spell = number) => (amount > 0 ? "+" : amount < 0 ? "−" : "") + spell(Math.abs(amount));

// Making a format is slow, so each zone's is kept. Swedish spells a time as 2026-05-20 10:30.
const formats = new Map();
function wallClock(seconds, zone) {
  if (zone === "UTC") return new Date(1000 * seconds).toISOString().slice(0, 16).replace("T", " ");
  const timeZone = zone.replace(/^UTC(?=[+-])/, "");
  if (!formats.has(zone)) formats.set(zone, new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" }));
  return formats.get(zone).format(1000 * seconds);
}

function moment(seconds, zone = "UTC") {
  try {
    return `${wallClock(seconds, zone)} ${zone}`;
  } catch {
    return moment(seconds); // The browser does not know that zone.
  }
}

const secondsOf = (isoTime) => Date.parse(isoTime) / 1000;
const sumOf = (rows, field) => rows.reduce((total, row) => total + row[field], 0);

// make("td.number", "12") is <td class="number">12</td>. Children may be nested lists, or false for none.
function make(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const classOf = (state) => state.replace(" ", "-");
const badge = (state) => make(`span.badge.${classOf(state)}`, state);
const section = (title, ...children) => make("section", make("h2", title), children);
const link = (text, href) => Object.assign(make("a", text), { href });
const button = (spec, content, onclick) => Object.assign(make(`button${spec}`, content), { type: "button", onclick });

function bar(share) {
  const filled = make("div");
  filled.style.width = share ? `max(2px, ${100 * Math.min(share, 1)}%)` : "0";
  return make("div.bar", filled);
}

// Sets the text only if it differs, so that a screen reader does not repeat it.
function say(selector, text) {
  const element = find(selector);
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

// What the page shows, and on a served page its `version`.
let report = JSON.parse(find("#data").textContent);
const isServed = Boolean(report.version);
// The daemon's clock may differ from this device's.
let clockOffset = 0;
const now = () => Date.now() / 1000 + clockOffset;

// A served page gives an age, which keeps counting. A saved report gives the time.
function timeOf(seconds, zone) {
  const element = make("time", isServed ? `${duration(now() - seconds)} ago` : moment(seconds, zone));
  element.title = moment(seconds, zone);
  element.dataset.since = seconds;
  return element;
}

// The daemon's other views of one table. A saved page has none to link to.
function viewsOf(table) {
  const name = encodeURIComponent(table);
  const views = { health: ["Health", `./#open=${name}`], changes: ["Changes", `changes#table=${name}`], usage: ["Capacity", `usage#table=${name}`] };
  const others = Object.entries(views).filter(([page]) => page !== report.page);
  return isServed && make("span.views", others.map(([, [title, href]]) => link(`${title} of this table`, href)));
}
