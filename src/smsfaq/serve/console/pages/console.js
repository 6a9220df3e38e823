const GROUPS_AT_ONCE = 20;
const BADGES = { answer: "answer", menu: "clarify", fallback: "reject", urgent: "reject" };

const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// Strings become text nodes, so no message or answer is ever read as HTML.
function make(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

const quiet = (text) => make("p.quiet", {}, text);
const bar = (value) => make("progress", { value });
const table = (rows) =>
  make("table", {}, ...rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))));

async function call(method, path, body) {
  // Unlike the document's address, location.href never holds a password, which fetch refuses.
  const response = await fetch(new URL(`console/${path}`, location.href), {
    method,
    headers: { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const reply = await response.json().catch(() => null);
  if (!response.ok) throw new Error(reply?.detail ?? `The service replied ${response.status}.`);
  return reply;
}

const guarded = (action) => async (event) => {
  event?.preventDefault();
  byId("fault").hidden = true;
  try {
    await action(event);
  } catch (error) {
    Object.assign(byId("fault"), { textContent: error.message, hidden: false });
  }
};

let overview;
let isTraining = false;
let unshown = [];

async function showOverview() {
  overview = await call("GET", "overview");
  const { entries, keep_days, labels, untrained_labels, days } = overview;
  byId("about").textContent = `${entries.toLocaleString("en")} entries · messages kept ${keep_days ? counted(keep_days, "day") : "until --keep-days is set"}`;
  byId("labels").textContent = `${counted(labels, "label")}, ${untrained_labels} not yet learnt`;
  byId("retrain").disabled = isTraining || !(labels || untrained_labels);
  const rows = days.toReversed().map(({ day, answered, questions, limited }) => [
    day, `${answered} of ${questions}`, bar(answered / questions), percent(answered / questions),
    limited ? `${limited} over the hourly limit` : "",
  ]);
  byId("days").replaceChildren(rows.length ? table(rows) : quiet("No messages yet."));
}

// Each load of the page is a new sender.
const sender = crypto.getRandomValues(new Uint32Array(4)).join("-");

async function tryMessage() {
  const { outcome, reply, kind } = await call("POST", "try", { sender, text: byId("try").elements.text.value });
  const isOver = reply.segments > overview?.max_segments;
  byId("trial").replaceChildren(
    make("p.row", {},
      make("span", {}, make("small", {}, "Read as "), make("bdi", {}, outcome.normalized)),
      make(`span.badge.${BADGES[kind] ?? "plain"}`, {}, kind.replace("_", " "))),
    make("p.reply", { dir: "auto" }, reply.text || "(Nothing is sent.)"),
    make("small", {}, `${counted(reply.segments, "segment")}, ${reply.encoding}${isOver ? ", over the budget" : ""}`),
    table(outcome.matches.map((match) => [match.question, bar(match.score), match.score.toFixed(2)])),
    quiet(outcome.error ?? outcome.explanation?.reason),
  );
}

function groupCard({ count, wordings, suggestions }) {
  const card = make("article");
  const boxes = wordings.map(() => make("input", { type: "checkbox", checked: true }));

  async function label(entry) {
    const texts = wordings.filter((_, n) => boxes[n].checked).map(({ text }) => text);
    if (!texts.length) throw new Error("Tick at least one message.");
    await call("PUT", "labels", { texts, entry: entry?.id ?? null });
    const rest = wordings.filter((_, n) => !boxes[n].checked);
    const restCount = rest.reduce((sum, wording) => sum + wording.count, 0);
    const others = rest.length ? [groupCard({ count: restCount, wordings: rest, suggestions })] : [];
    const undo = guarded(async () => {
      await call("DELETE", "labels", { texts });
      done.replaceWith(groupCard({ count: count - restCount, wordings: wordings.filter((w) => !rest.includes(w)), suggestions }));
      await showOverview();
    });
    const done = make("article.row", {},
      make("span.quiet", {}, `${counted(count - restCount, "message")}: ${entry?.question ?? "not ours"}`),
      make("button", { onclick: undo }, "Undo"));
    card.replaceWith(done, ...others);
    await showOverview();
  }

  const entryButton = (entry) =>
    make("button.entry", { title: `${entry.id}: ${entry.answer}`, onclick: guarded(() => label(entry)) },
      entry.question, entry.picks && make("small", {}, ` picked by ${entry.picks}`));
  const found = make("div.choices");
  const field = make("input", { placeholder: "Find an entry by words or id", ariaLabel: "Find an entry" });
  const find = guarded(async () =>
    found.replaceChildren(...(await call("POST", "entries", { text: field.value })).map(entryButton)));
  const search = make("form", { hidden: true, onsubmit: find }, field, make("button", {}, "Find"));
  const lines = wordings.map(({ text, count, declined }, n) =>
    make("label", {}, boxes[n], make("bdi", {}, text), count > 1 && make("small", {}, `×${count}`),
      declined && make("small", {}, ` menu declined by ${declined}`)));
  card.append(
    make("div.row", {}, make("div", {}, ...lines), make("span.badge", {}, counted(count, "message"))),
    make("div.choices", {}, ...suggestions.map(entryButton),
      make("button", { onclick: () => { search.hidden = false; field.focus(); } }, "Find entry"),
      make("button", { onclick: guarded(() => label(null)) }, "Not ours")),
    search,
    found,
  );
  return card;
}

function showMore() {
  byId("groups").append(...unshown.splice(0, GROUPS_AT_ONCE).map(groupCard));
  byId("more").hidden = !unshown.length;
}

async function refresh() {
  await showOverview();
  byId("groups").replaceChildren(quiet("Grouping…"));
  unshown = await call("GET", "review");
  byId("groups").replaceChildren(unshown.length ? "" : quiet("Nothing to review."));
  showMore();
}

async function retrain() {
  byId("retrain").disabled = isTraining = true;
  byId("training").replaceChildren(quiet("Training. The line goes on answering."));
  try {
    const { summary, report: { labels, before, after } } = await call("POST", "retrain");
    const names = { p_at_1: "Handled rightly", answered: "Answered", wrong: "Wrong answers" };
    const rows = Object.entries(names).map(([key, name]) => [name, percent(before?.[key]), percent(after?.[key])]);
    byId("training").replaceChildren(before ? table([["Cross-validated", "Before", "After"], ...rows]) : "", quiet(summary));
  } catch (error) {
    byId("training").replaceChildren();
    throw error;
  } finally {
    byId("retrain").disabled = isTraining = false;
  }
  await refresh();
}

byId("try").onsubmit = guarded(tryMessage);
byId("retrain").onclick = guarded(retrain);
byId("refresh").onclick = guarded(refresh);
byId("more").onclick = showMore;
guarded(refresh)();
