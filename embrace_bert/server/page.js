"use strict";
const byId = (id) => document.getElementById(id);
const LONGEST_RECORDING = 29000; // milliseconds
let latest = 0;
let recording = null;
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
  note("faint", "The next sentence is read by itself.");
  byId("text").select();
});

function note(className, text) {
  byId("answer").replaceChildren(element("p", className, text));
}

// `said` has a text, or a sound file in base64.
async function understand(said, mishears) {
  const mine = ++latest, earlier = mishears ? null : before;
  let answer = before, blocks;
  try {
    answer = await post("predict", { ...said, context: earlier?.context });
    const after = earlier ? [element("p", "faint", `After “${earlier.text}”`)] : [];
    const heard = answer.text ? sentence(answer) : element("p", "faint", "No voice.");
    blocks = [element("h2", "", "Heard"), ...after, heard];
    blocks.push(element("h2", "", "Commands"), ...actions(answer), ...question(answer));
    if (mishears) blocks.push(...mishearings((await post("page/mishear", said)).rows));
    if (said.audio && mine === latest) byId("text").value = answer.text;
  } catch (error) {
    blocks = [element("p", "warn", error instanceof TypeError ? "The server did not answer." : error.message)];
  }
  if (mine !== latest) return;
  byId("answer").replaceChildren(...blocks);
  remember(answer);
  if (before?.question && !said.audio) byId("text").select();
}

byId("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  understand({ text: byId("text").value }, event.submitter?.id === "mishear");
});

function showRecording(isOn) {
  byId("speak").textContent = isOn ? "Stop" : "Speak";
  byId("speak").setAttribute("aria-pressed", isOn);
}

function record(stream) {
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 64000 });
  const timer = setTimeout(() => recorder.stop(), LONGEST_RECORDING);
  recorder.addEventListener("dataavailable", ({ data }) => {
    clearTimeout(timer);
    stream.getTracks().forEach((track) => track.stop());
    recording = null;
    showRecording(false);
    if (!data.size) return note("warn", "Nothing was recorded. Press Speak, say it, and then press Stop.");
    note("faint", "Listening to it…");
    const reader = new FileReader();
    reader.addEventListener("load", () => understand({ audio: reader.result.split(",").at(-1) }, false));
    reader.readAsDataURL(data);
  });
  recorder.start();
  return recorder;
}

byId("speak").addEventListener("click", async () => {
  if (recording) return recording.stop();
  if (!navigator.mediaDevices) return note("warn", "A browser lends its microphone only to localhost, or over HTTPS.");
  byId("speak").disabled = true;
  try {
    recording = record(await navigator.mediaDevices.getUserMedia({ audio: true }));
    latest++;
    showRecording(true);
    note("faint", "Speak now, and then press Stop.");
  } catch (error) {
    note("warn", `The microphone cannot be used: ${error.message}`);
  }
  byId("speak").disabled = false;
  byId("speak").focus();
});
