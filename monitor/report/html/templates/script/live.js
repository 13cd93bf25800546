// A served page asks the daemon whether it has news, and says so when it gets no answer.

const POLL_SECONDS = 3;
const STATUS_PATIENCE_SECONDS = 10;
const PAGE_PATIENCE_SECONDS = 60;
// A large page is fetched less often, so that the daemon spends at most this share of its time on it.
const RENDER_SHARE = 0.1;
// News waits this long for a reader who has selected text, which drawing the list would deselect.
const SELECTION_SECONDS = 30;

const contact = { last: now(), problem: "", overdueAt: null, nextFetch: 0, newsSince: null };

async function fetched(path, seconds) {
  // Built from the origin, since fetch refuses an address that holds a user name.
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(1000 * seconds) });
  if (!response.ok) throw new RangeError(`It answered with HTTP status ${response.status}.`);
  return response;
}

async function fetchNews() {
  const started = now();
  const fresh = new DOMParser().parseFromString(await (await fetched("", PAGE_PATIENCE_SECONDS)).text(), "text/html");
  const freshReport = JSON.parse(fresh.querySelector("#data").textContent);
  if (freshReport.page !== report.page) return location.reload();
  await page.fetchMore?.();
  if (isPrinting) return;
  const restore = markPlace();
  report = freshReport;
  document.title = fresh.title;
  for (const part of findAll("[data-live]")) part.replaceChildren(...fresh.getElementById(part.id).childNodes);
  page.load?.();
  draw();
  restore();
  Object.assign(contact, { newsSince: null, nextFetch: now() + (now() - started) / RENDER_SHARE });
}

async function poll() {
  try {
    const status = await (await fetched("api/v1/status", STATUS_PATIENCE_SECONDS)).json();
    clockOffset = status.now - Date.now() / 1000;
    // An upgraded daemon's data may not suit this script.
    if (status.script !== report.script) return location.reload();
    const isOfTheSurvey = (report.section ?? report.page) === "usage";
    if ((isOfTheSurvey ? status.usage_version : status.version) !== report.version) {
      contact.newsSince ??= now();
      const isSelecting = !getSelection().isCollapsed && now() - contact.newsSince < SELECTION_SECONDS;
      if (!isSelecting && now() >= contact.nextFetch) await fetchNews();
    }
    Object.assign(contact, { last: now(), problem: "", overdueAt: status.overdue_at });
  } catch (error) {
    contact.problem = error instanceof RangeError ? error.message : "It does not answer.";
  }
  showAges();
}

function showAges() {
  for (const time of findAll("time[data-since]")) {
    const age = `${duration(now() - time.dataset.since)} ago`;
    if (time.textContent !== age) time.textContent = age;
  }
  const lost = `Lost contact with the monitor. ${contact.problem} This page shows what it said at ${moment(contact.last)}, and keeps trying.`;
  const isOverdue = contact.overdueAt && now() > contact.overdueAt;
  say("#contact", contact.problem ? lost : isOverdue ? "The monitor is running, but its scan is overdue. These results may be out of date." : "");
  document.body.classList.toggle("stale", Boolean(contact.problem));
}

async function keepPolling() {
  if (!document.hidden) await poll();
  setTimeout(keepPolling, 1000 * POLL_SECONDS);
}

function followTheDaemon() {
  showAges();
  setInterval(showAges, 1000);
  keepPolling();
}
