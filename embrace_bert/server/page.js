"use strict";
const byId = (id) => document.getElementById(id);
const LONGEST_RECORDING = 29000, PATIENCE = 20000, PATIENCE_FOR_SOUND = 180000; // milliseconds
const LONGEST_TEXT = 500, MOST_ALTERNATIVES = 5;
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

async function answerTo(path, fields) {
  const token = byId("token").value.trim();
  if (/[^!-~]/.test(token)) throw new Error("That token is wrong: a token has only letters, digits and signs of ASCII.");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const signal = AbortSignal.timeout(fields.audio ? PATIENCE_FOR_SOUND : PATIENCE);
  try {
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(fields), signal });
    return [response.status, await response.json()];
  } catch {
    throw new Error(signal.aborted ? "The server took too long to answer." : "The server did not answer.");
  }
}

async function post(path, fields) {
  const [status, body] = await answerTo(path, fields);
  if (status === 401) {
    // Only the first refusal moves the cursor: a later one may come while a sentence is being typed.
    if (byId("locked").hidden) {
      byId("locked").hidden = false;
      byId("token").select();
    }
    throw new Error(byId("token").value ? "That token is wrong." : "This server needs its token. Enter it above.");
  }
  if (status !== 200) throw new Error(body.error[0].toUpperCase() + body.error.slice(1));
  return body;
}

function shown(value) {
  return typeof value === "object" ? JSON.stringify(value) : value;
}

function slotNote(slot, question) {
  if (slot.resolved === undefined) return slot.name;
  const others = (slot.alternatives ?? []).map((other) => shown(other.resolved));
  if (slot.resolved !== null) return `${slot.name} → ${shown(slot.resolved)}${others.length ? `, ahead of ${others.join(", ")}` : ""}`;
  if (!others.length) return `${slot.name} → no match`;
  const options = question?.slot === slot.name ? question.options?.length : undefined;
  const more = options === undefined ? others.length >= MOST_ALTERNATIVES : options > others.length;
  return `${slot.name} → ${others.join(" or ")}${more ? " or others" : ""}?`;
}

function objection({ text, why }) {
  const letters = Array.from(text), words = letters.slice(why.start, why.end).join("");
  if (!words.trim() || words.trim() === text.trim()) return [];
  const parts = [letters.slice(0, why.start).join(""), element("mark", "objection", words), letters.slice(why.end).join("")];
  return [element("p", "faint", "Because of: ", ...parts)];
}

function sentence(answer) {
  const letters = Array.from(answer.text); // offsets count code points
  const slots = answer.commands.length ? answer.commands.flatMap((command) => command.slots) : answer.slots ?? [];
  const parts = [];
  let at = 0;
  for (const slot of slots.toSorted((one, other) => one.start - other.start)) {
    if (slot.start < at || slot.start === slot.end) continue;
    const words = letters.slice(slot.start, slot.end).join("");
    const mark = element("mark", slot.resolved === null ? "unresolved" : "", words, element("small", "", slotNote(slot, answer.question)));
    parts.push(letters.slice(at, slot.start).join(""), mark);
    at = slot.end;
  }
  return element("p", "sentence", ...parts, letters.slice(at).join(""));
}

function actions(answer) {
  if (!answer.commands.length) {
    const guess = answer.label ? ` Its best guess was ${answer.label}.` : "";
    const verdict = element("strong", "warn", `No action (${answer.declined}): `);
    return [element("p", "", verdict, answer.why.message + (answer.truncated ? "" : guess)), ...objection(answer)];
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
  note("faint", said.audio ? "Listening to it…" : "Reading it…");
  try {
    const length = Array.from(said.text ?? "").length;
    if (length > LONGEST_TEXT) throw new Error(`That has ${length} characters. Say one request, in up to ${LONGEST_TEXT}.`);
    answer = await post("predict", { ...said, context: earlier?.context });
    const after = earlier ? [element("p", "faint", `After “${earlier.text}”`)] : [];
    const heard = answer.text ? sentence(answer) : element("p", "faint", "No voice.");
    blocks = [element("h2", "", "Heard"), ...after, heard];
    blocks.push(element("h2", "", "Commands"), ...actions(answer), ...question(answer));
    if (mishears) blocks.push(...mishearings((await post("page/mishear", said)).rows));
    if (said.audio && mine === latest) byId("text").value = answer.text;
    if (!byId("intents").hasChildNodes()) showIntents();
  } catch (error) {
    blocks = [element("p", "warn", error.message)];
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

function exampleOf({ label, example }) {
  const item = element("li", "", element("code", "", label ?? ""));
  if (!example) return item;
  const button = element("button", "example", example);
  button.addEventListener("click", () => {
    byId("text").value = example;
    remember(null);
    understand({ text: example }, false);
    byId("ask").scrollIntoView();
  });
  item.append(button);
  return item;
}

async function showIntents() {
  try {
    const { intents, more } = await post("page/intents", {});
    const rest = more ? [element("p", "faint", `And ${more} more.`)] : [];
    byId("intents").replaceChildren(element("h2", "", "What it understands"), element("ul", "", ...intents.map(exampleOf)), ...rest);
  } catch (error) {
    if (!latest) note("warn", error.message);
  }
}

byId("token").addEventListener("change", showIntents);
showIntents();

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
