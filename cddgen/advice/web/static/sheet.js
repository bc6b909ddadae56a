// The plan on one page, to print or to save.

import { bar, capitalized, element, inWords, percent, withAttributes } from "./dom.js";
import { FEW } from "./views.js";

const GAP = "\u2003";
const MOST_NAMES = 40; // More would run onto a second page.

function names(title, list, between = ", ") {
  const more = list.length > MOST_NAMES ? `, and ${list.length - MOST_NAMES} more` : "";
  return list.length && element("section", element("h2", title), element("p", list.slice(0, MOST_NAMES).join(between) + more));
}

function table(title, hint, rows) {
  const body = rows.map((cells) => element("tr", cells.map((cell) => element("td", cell))));
  return rows.length && element("section", element("h2", title), hint && element("p.note", hint), element("table", body));
}

const box = (name, ticked) => `${ticked.includes(name) ? "☑" : "☐"}\u00a0${name}`;

function fromModel({ plan, professions, companions }, ticked) {
  const required = plan?.required ?? [];
  const shares = (skills, label) => skills.map((own) => [label(own.name), bar(own.share), percent(own.share)]);
  const after = plan?.fit_after > plan?.fit ? ` With the ticked skills it would be ${percent(plan.fit_after)}.` : "";
  const others = professions.filter((own) => own.name !== plan?.profession.name).slice(0, 3);
  const why = (own) => (own.pointing_skills.length ? ` (${inWords(own.pointing_skills)})` : "");
  const few = required.some((own) => own.share === null) ? FEW : "";
  const hint = `The share of this profession that holds each. ${few}`;
  return [
    required.length && element("p.lead", `Your fit with this profession’s usual skills is ${percent(plan.fit)}.${after}`),
    table("To learn, in order", hint, shares(required.filter((own) => !own.held), (name) => box(name, ticked))),
    table("What you already bring", "", shares(required.filter((own) => own.held), (name) => `✓ ${name}`)),
    names("Also goes with your present skills", companions.slice(0, 6).map((name) => box(name, ticked)), GAP),
    names("Other professions that your skills point to", others.map((own) => own.name + why(own)), "; "),
  ];
}

function fromOnet({ onet }, ticked) {
  const technologies = (isHeld) => onet.technologies.filter((own) => own.held === isHeld).map((own) => own.name);
  return [
    element("p.lead", `From O*NET, occupation ${onet.code}. ${onet.preparation}.`),
    table("The work", "", onet.tasks.map((task) => [task])),
    names("Technologies to learn", technologies(false).map((name) => box(name, ticked)), GAP),
    names("Technologies held", technologies(true)),
    names("Related occupations", onet.related, "; "),
  ];
}

export function sheet(advice, model, ticked) {
  const title = advice.onet?.title ?? advice.plan?.profession.name ?? "Skills to add";
  const rough = advice.understood === "enough" ? "" : " Few of your skills were in the data, so this is a rough guide.";
  return [
    element("p.date", `Career plan · ${new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}`),
    element("h1", capitalized(title)),
    ...(advice.onet ? fromOnet(advice, ticked) : fromModel(advice, ticked)),
    names("Your skills", advice.held.map((own) => own.name)),
    names("You would like to learn", advice.wished.map((own) => box(own.name, ticked)), GAP),
    element("p.note.foot", advice.onet ? model.onet : `The figures are a model’s estimates from past data.${rough}`),
  ];
}

// The file holds its own style and no script, so it opens anywhere.
export function save(node) {
  const { cssRules } = [...document.styleSheets].find((own) => own.href.endsWith("sheet.css"));
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Career plan</title>
<meta name="viewport" content="width=device-width">
<style>${[...cssRules].map((rule) => rule.cssText).join("\n")}</style>
${node.outerHTML}</html>`;
  const url = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  withAttributes(element("a"), { href: url, download: "career-plan.html" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
