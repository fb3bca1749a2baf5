"use strict";
const byId = (id) => document.getElementById(id);
let latest = 0;
let before = null; // the last answer, if the next sentence may lean on it

// Strings become text nodes, so no text, label or name is ever read as HTML.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

async function post(path, fields) {
  const token = byId("token").value;
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(fields) });
  if (response.status === 401) {
    byId("locked").hidden = false;
    byId("token").focus();
    throw new Error("This server needs its token. Enter it above.");
  }
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

function shown(value) {
  return typeof value === "object" ? JSON.stringify(value) : value;
}

function slotNote(slot) {
  if (slot.resolved === undefined) return slot.name;
  if (slot.resolved !== null) return `${slot.name} → ${shown(slot.resolved)}`;
  const others = (slot.alternatives ?? []).map((other) => other.resolved);
  return `${slot.name} → ${others.length ? others.join(" or ") + "?" : "no match"}`;
}

function sentence(answer) {
  const letters = Array.from(answer.text); // offsets count code points
  const slots = answer.commands.length ? answer.commands.flatMap((command) => command.slots) : answer.slots ?? [];
  const parts = [];
  let at = 0;
  for (const slot of slots.toSorted((one, other) => one.start - other.start)) {
    if (slot.start < at || slot.start === slot.end) continue;
    const words = letters.slice(slot.start, slot.end).join("");
    const mark = element("mark", slot.resolved === null ? "unresolved" : "", words, element("small", "", slotNote(slot)));
    parts.push(letters.slice(at, slot.start).join(""), mark);
    at = slot.end;
  }
  return element("p", "sentence", ...parts, letters.slice(at).join(""));
}

function actions(answer) {
  if (!answer.commands.length) {
    const guess = answer.label ? ` Its best guess was ${answer.label}.` : "";
    return [element("p", "", element("strong", "warn", `No action (${answer.declined}): `), answer.why.message + guess)];
  }
  return answer.commands.map((command) => {
    const values = command.slots.map((slot) => ` ${slot.name}=${JSON.stringify(slot.resolved ?? slot.value)}`);
    const call = element("code", "", element("strong", "", command.label ?? ""), values.join(""));
    return element("p", "", call, element("span", "faint", ` ${Math.round(100 * command.score)}%`));
  });
}

function mishearings(rows) {
  if (!rows.length) return [element("p", "faint", "No other way to hear this was found.")];
  const items = rows.map((row) => {
    const verdict = row.holds ? element("strong", "good", "✓ Holds") : element("strong", "warn", "✗ Changes");
    return element("li", "", verdict, sentence(row), ...actions(row));
  });
  const held = rows.filter((row) => row.holds).length;
  return [element("h2", "", `The answer holds for ${held} of ${rows.length} imitated transcripts`), element("ul", "", ...items)];
}

function question(answer) {
  return answer.question ? [element("h2", "", "It asks back"), element("p", "question", answer.question.text)] : [];
}

function remember(answer) {
  before = answer?.context?.embrace_bert ? answer : null;
  byId("again").hidden = !before;
  byId("prompt").textContent = before?.question ? `Answer: ${before.question.text}` : "What did the recogniser hear?";
}

byId("again").addEventListener("click", () => {
  latest++;
  remember(null);
  byId("answer").replaceChildren(element("p", "faint", "The next sentence is read by itself."));
  byId("text").select();
});

byId("ask").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = byId("text").value, mine = ++latest;
  const mishears = event.submitter?.id === "mishear", earlier = mishears ? null : before;
  let answer = before, blocks;
  try {
    answer = await post("predict", { text, context: earlier?.context });
    const after = earlier ? [element("p", "faint", `After “${earlier.text}”`)] : [];
    blocks = [element("h2", "", "Heard"), ...after, sentence(answer)];
    blocks.push(element("h2", "", "Commands"), ...actions(answer), ...question(answer));
    if (mishears) blocks.push(...mishearings((await post("page/mishear", { text })).rows));
  } catch (error) {
    blocks = [element("p", "warn", error instanceof TypeError ? "The server did not answer." : error.message)];
  }
  if (mine !== latest) return;
  byId("answer").replaceChildren(...blocks);
  remember(answer);
  if (before?.question) byId("text").select();
});
