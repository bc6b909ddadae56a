// Holds what the counsellor has entered, asks the server about it, and has it drawn.

import { offerCompletions } from "./completion.js";
import { ask, byId, fill } from "./dom.js";
import { save, sheet } from "./sheet.js";
import * as views from "./views.js";

const TYPING_PAUSE_MS = 250;
const FILE_HINT = byId("file-status").textContent;

const nobody = () => ({ text: "", added: [], removed: [], ticked: [], goal: "" });
let person = nobody();
let model = null;
let latest = 0; // Answers may come out of order, and only the last one asked for is shown.
let latestFile = 0;
let pause;

function update(changes) {
  person = { ...person, ...changes };
  return refresh();
}

function startWith(text) {
  byId("text").value = text;
  person = { ...nobody(), text };
  return refresh();
}

const without = (list, ...names) => list.filter((name) => !names.includes(name));

const act = {
  add: (name) => update({ added: [...person.added, name], ticked: without(person.ticked, name) }),
  remove: (name, typed) =>
    update({
      added: without(person.added, name, typed),
      removed: [...person.removed, name],
      ticked: without(person.ticked, name),
    }),
  tick: (name, isTicked) => update({ ticked: isTicked ? [...person.ticked, name] : without(person.ticked, name) }),
  aimAt: (goal) => update({ goal, ticked: [] }),
  tryExample: () => startWith(`I have worked with ${model.example.join(", ")}.`),
};

function showError(id, message) {
  byId(id).hidden = !message;
  (byId(id).firstElementChild ?? byId(id)).textContent = message;
}

async function refresh() {
  clearTimeout(pause);
  const turn = ++latest;
  const isEmpty = !(person.text.trim() || person.added.length || person.goal);
  byId("results").setAttribute("aria-busy", true);
  try {
    model ??= await ask("model");
    const advice = isEmpty ? null : await ask("advice", person);
    if (turn !== latest) return;
    showError("error", "");
    draw(advice);
  } catch (error) {
    if (turn !== latest) return;
    showError("error", error.message);
  }
  byId("results").setAttribute("aria-busy", false);
}

function draw(advice) {
  const focused = document.activeElement.dataset.key;
  const hasPlan = Boolean(advice && (advice.onet || advice.plan || advice.companions.length));
  const counts = [model.skills, model.professions].map((count) => count.toLocaleString("en"));
  byId("about").textContent = `${counts[0]} skills · ${counts[1]} professions${model.onet ? " · O*NET" : ""}`;
  byId("goal-field").hidden = !(model.professions || model.onet);
  byId("plan-card").hidden = !hasPlan;

  const hasWords = advice && (person.text.trim() || person.added.length);
  fill(byId("tags"), advice && views.tags(advice, act));
  fill(byId("professions"), hasWords ? views.professions(advice, model, act) : !advice && views.welcome(model, act));
  fill(byId("goal-note"), advice && views.goalNote(advice, model, Boolean(person.goal), act));
  fill(byId("sheet"), hasPlan && sheet(advice, model, person.ticked));
  fill(byId("plan"), hasPlan && planOf(advice));
  byId("plan-title").textContent = hasPlan ? views.planTitle(advice) : "";
  byId("status").textContent = advice ? views.summary(advice) : "";

  if (focused) {
    const same = document.querySelector(`[data-key="${CSS.escape(focused)}"]`);
    const next = focused.startsWith("remove") ? byId("tags").querySelector("button") : null;
    (same ?? next ?? byId("professions")).focus({ preventScroll: true });
  }
}

function planOf(advice) {
  const { ticked } = person;
  return advice.onet ? views.onetPlan(advice, model, ticked, act) : views.modelPlan(advice, ticked, act);
}

async function readFile(file) {
  if (!file) return;
  const turn = ++latestFile;
  showError("file-error", "");
  byId("file-status").textContent = `Reading ${file.name}…`;
  try {
    if (file.size > model?.largest_file) {
      throw new Error(`This file is larger than the limit of ${model.largest_file / 2 ** 20} MB.`);
    }
    const { text } = await ask("document", file);
    if (turn !== latestFile) return;
    byId("file-status").textContent = `Read ${file.name}`;
    await startWith(text);
  } catch (error) {
    if (turn !== latestFile) return;
    byId("file-status").textContent = FILE_HINT;
    showError("file-error", error.message);
  }
}

byId("text").addEventListener("input", ({ target }) => {
  // Corrections belong to the text that they corrected.
  person = { ...person, text: target.value, removed: target.value.trim() ? person.removed : [] };
  clearTimeout(pause);
  pause = setTimeout(refresh, TYPING_PAUSE_MS);
});
byId("choose").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  readFile(target.files[0]);
  target.value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("person").classList.toggle("dropping", type === "dragover");
    if (type === "drop") readFile(event.dataTransfer.files[0]);
  });
}
byId("reset").addEventListener("click", () => {
  latestFile++;
  showError("file-error", "");
  byId("file-status").textContent = FILE_HINT;
  byId("skill").value = byId("goal").value = "";
  byId("text").focus();
  startWith("");
});
byId("retry").addEventListener("click", refresh);
byId("print").addEventListener("click", () => window.print());
byId("save").addEventListener("click", () => save(byId("sheet")));
offerCompletions(byId("skill"), "skill", act.add);
offerCompletions(byId("goal"), "goal", act.aimAt);
startWith(byId("text").value);
