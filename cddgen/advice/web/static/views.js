// Draws an answer of /api/advice. `act` has the changes that the controls can make.

import { bar, button, capitalized, element, inWords, percent, withAttributes } from "./dom.js";

export const FEW = "“few”: too few people in the data to give a figure.";

const group = (title, hint, ...body) => element("div.group", element("h3", title), hint && element("p.hint", hint), body.flat());

export function tags(advice, act) {
  function tag(kind, { name, typed }) {
    const remove = button("button.remove", `remove ${name}`, () => act.remove(name, typed), "×");
    const isReworded = typed.toLowerCase() !== name.toLowerCase();
    const node = element(`li.tag.${kind}`, element("span.name", name), isReworded && element("small", `“${typed}”`), remove);
    withAttributes(remove, { "aria-label": `Remove ${name}` });
    return node;
  }
  const unknown = advice.unrecognized.map((name) => ({ name, typed: name }));
  const groups = [
    ["Skills held", "held", advice.held],
    ["Would like to learn", "wished", advice.wished],
    ["Not held", "denied", advice.denied],
    ["Not in the data", "unknown", unknown],
  ];
  return groups
    .filter(([, , skills]) => skills.length)
    .map(([title, kind, skills]) => group(title, "", element("ul.tags", skills.map((own) => tag(kind, own)))));
}

export function welcome(model, act) {
  const example = model.example?.length && button("button", "example", act.tryExample, "Try an example");
  return element("div.empty", element("p", "Describe the client, and the professions that suit them appear here."), example);
}

const chance = (probability) => Math.max(probability, Number.MIN_VALUE); // It is never quite 0%.

function change(now, after) {
  const isSame = percent(now) === percent(after);
  return element("span.figure", !isSame && element("span.before", `${percent(now)} → `), percent(after));
}

export function professions(advice, model, act) {
  if (advice.understood === "nothing") {
    const next = model.onet ? "type a goal to see what O*NET says of it" : "type a goal";
    const why = advice.plan || advice.onet ? "so no profession is ranked." : `so there is no advice. Add a skill, or ${next}.`;
    return element("p.notice", `None of their skills is in the data, ${why}`);
  }
  const goal = advice.plan?.profession;
  const isUnlisted = goal && !advice.professions.some((own) => own.name === goal.name);
  const rows = [...advice.professions, ...(isUnlisted ? [goal] : [])].map((own) => {
    const row = button(
      "button.profession",
      `pick ${own.name}`,
      () => act.aimAt(own.name),
      element("span.name", capitalized(own.name)),
      change(chance(own.probability), chance(own.probability_after)),
      bar(own.probability, own.probability_after),
      element("span.why", own.pointing_skills.length ? `Because of ${inWords(own.pointing_skills)}` : "No one skill points here"),
    );
    return element("li", withAttributes(row, { "aria-pressed": own.name === goal?.name }));
  });
  return [
    advice.understood === "little" && element("p.notice", "Little was understood, so this is only a rough guide. Add more skills."),
    element("p.hint", rows.length ? "Of people with these skills, the share in each profession. Pick one for a plan." : "This model knows no professions."),
    element("ol.professions", rows),
  ];
}

export function goalNote(advice, model, isTyped, act) {
  const { goal } = advice;
  if (!goal) return [];
  const meant = advice.onet?.title ?? goal.value;
  const clear = isTyped && button("button.link", "clear goal", () => act.aimAt(""), "Clear the goal");
  if (!meant) {
    const where = model.onet ? "neither in the data nor in O*NET" : "not in the data";
    return element("p.notice", `“${goal.typed}” is ${where}. Try another name for it. `, clear);
  }
  const isReworded = meant.toLowerCase() !== goal.typed.toLowerCase();
  const note = isReworded ? `“${goal.typed}” is read as ${meant}. ` : `The plan is for ${meant}. `;
  return element("p.hint", note, clear);
}

function tickBox(name, ticked, act) {
  const box = withAttributes(element("input"), { type: "checkbox", "data-key": `tick ${name}` });
  box.checked = ticked.includes(name);
  box.addEventListener("change", () => act.tick(name, box.checked));
  return box;
}

const tickable = (names, ticked, act) =>
  element("ul.tags", names.map((name) => element("li", element("label.choice", tickBox(name, ticked, act), name))));

function fit({ fit: now, fit_after: after, profession }, ticked) {
  const hint = ticked.length ? `With ${inWords(ticked)} learnt.` : "Tick a skill to see how it changes.";
  const text = element("div", element("strong", "Fit with its usual skills"), bar(now, after), element("p.hint", hint));
  return withAttributes(element("div.fit", change(now, after), text), { "aria-label": `Fit with ${profession.name}` });
}

export function modelPlan(advice, ticked, act) {
  const { plan } = advice;
  const required = plan?.required ?? [];
  const wished = advice.wished.map((own) => own.name);
  const [held, lacking] = [true, false].map((isHeld) => required.filter((own) => own.held === isHeld));
  const row = (own, mark) => [
    mark,
    element("span.name", own.name, wished.includes(own.name) && element("em", "their wish")),
    bar(own.share),
    element("span.figure", percent(own.share)),
  ];
  const toLearn = lacking.map((own) => element("li", element("label.skill", row(own, tickBox(own.name, ticked, act)))));
  const have = held.map((own) => element("li", element("div.skill", row(own, element("span.check", "✓")))));
  const otherWishes = wished.filter((name) => !required.some((own) => own.name === name));
  const companions = advice.companions.filter((name) => !wished.includes(name)).slice(0, 6);
  const hasFew = required.some((own) => own.share === null);
  const share = "With the share of the profession that holds each.";
  return [
    plan && (required.length ? fit(plan, ticked) : element("p.notice", "No skill is common in this profession.")),
    element(
      "div.columns",
      toLearn.length && group("To learn, in order", share, element("ol.skills.lacking", toLearn), hasFew && element("p.hint", FEW)),
      element(
        "div",
        have.length && group("Already held", toLearn.length ? "What they bring to it." : share, element("ul.skills", have)),
        otherWishes.length && group("Their own wishes", "", tickable(otherWishes, ticked, act)),
        companions.length && group("Goes with their present skills", plan && "Not among this profession’s usual skills.", tickable(companions, ticked, act)),
      ),
    ),
  ];
}

export function onetPlan({ onet }, model, ticked, act) {
  const [held, lacking] = [true, false].map((isHeld) => onet.technologies.filter((own) => own.held === isHeld));
  const row = (own, mark) => [mark, element("span.name", own.name, own.in_demand && element("em", "in demand"))];
  const toLearn = lacking.map((own) => element("li", element("label.skill.plain", row(own, tickBox(own.name, ticked, act)))));
  const have = held.map((own) => element("li", element("div.skill.plain", row(own, element("span.check", "✓")))));
  const related = onet.related.map((title) => element("li", button("button.choice", `pick ${title}`, () => act.aimAt(title), title)));
  return [
    element("p.source", element("strong", "From O*NET"), ` The data lacks this profession, so this is what O*NET says of occupation ${onet.code}.`),
    element("p", onet.description),
    onet.preparation && element("p.preparation", onet.preparation),
    element(
      "div.columns",
      onet.tasks.length && group("The work", "", element("ul.tasks", onet.tasks.map((task) => element("li", task)))),
      element(
        "div",
        have.length && group("Technologies held", "", element("ul.skills", have)),
        toLearn.length && group("Technologies to learn", "", element("ol.skills", toLearn)),
      ),
    ),
    related.length && group("Related occupations", "", element("ul.tags", related)),
    element("p.credit", model.onet),
  ];
}

export function planTitle({ onet, plan }) {
  const name = onet?.title ?? plan?.profession.name;
  return name ? `Plan: ${capitalized(name)}` : "What goes with these skills";
}

// For a screen reader, which does not see the page change.
export function summary({ held, plan }) {
  const fitted = plan?.required.length ? ` The fit with ${plan.profession.name} is ${percent(plan.fit_after)}.` : "";
  return `Skills understood: ${held.length}.${fitted}`;
}
