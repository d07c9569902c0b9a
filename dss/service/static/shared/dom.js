// Building the page. Text only ever becomes text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/** An HTML element: `el("button", { class: "primary", onclick }, "Save")`. Null and false are left out. */
export const el = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, attributes) => el("button", { type: "button", onclick, ...attributes }, text);

/** A drop-down of values, or of [value, text] pairs. */
export function select(options, value, attributes) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, words(option)]));
  const node = el(
    "select",
    attributes,
    pairs.map(([value, text]) => el("option", { value }, text)),
  );
  node.value = value;
  return node;
}

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

/** Replace a node's content. The keyboard's place is kept if the new content has an element of the same id. */
export function fill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement.id;
  node.replaceChildren(...present(children));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

/** Show a message in a node, or hide the node if there is none. */
export function say(node, text) {
  node.textContent = text ?? "";
  node.hidden = !text;
}

let troubleIsUsers = false;

/** Run a job, and show at the top of the page why it failed. */
export async function attempt(job, byUser = true) {
  if (byUser || !troubleIsUsers) say(byId("trouble"), null);
  try {
    await job();
  } catch (error) {
    troubleIsUsers = byUser;
    say(byId("trouble"), error.message);
  }
}

/** The same for a job that the user did not ask for. It leaves the message about their last step in place. */
export const inBackground = (job) => attempt(job, false);

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // a large file is still being read
}

export const words = (name) => String(name).replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
