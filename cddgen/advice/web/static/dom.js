// Small helpers. Nothing on this page is parsed as HTML, so a person's text stays text.

export const byId = (id) => document.getElementById(id);

// `name` is a tag and its classes, as in "p.hint". Children that are false are left out.
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// `key` lets the focus come back to a control when the page is drawn again.
export function button(name, key, act, ...children) {
  const node = withAttributes(element(name, ...children), { type: "button", "data-key": key });
  node.addEventListener("click", act);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter(Boolean));
}

// A share is null where it would rest on too few people.
export function percent(share) {
  if (share === null) return "few";
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

// A bar that is filled up to `now`, and marked from there to `after`.
export function bar(now, after = now) {
  const parts = [element("span.change"), element("span.level")];
  parts[0].style.width = `${100 * Math.max(now, after)}%`;
  parts[1].style.width = `${100 * Math.min(now, after)}%`;
  parts[0].classList.toggle("loss", after < now);
  return element("span.bar", parts);
}

export const inWords = (names) => new Intl.ListFormat("en-GB").format(names);

export const capitalized = (text) => (/^[a-z]+\b/.test(text) ? text[0].toUpperCase() + text.slice(1) : text);

// Sends JSON or a file, or with neither asks with GET. A failure has a message fit to show.
export async function ask(path, body) {
  const isFile = body instanceof Blob;
  const options = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The adviser cannot be reached. Check that cddgen serve is still running.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The request failed: ${response.statusText}.`);
  return answer;
}
