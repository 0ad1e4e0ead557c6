/**
 * Finds an element that the page is known to have.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function all(root, selector) {
  return [...root.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * Parses HTML that our own server rendered, and so has escaped.
 * @param {string} html
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Asks for a part of a page. Errors come as the server's own sentence.
 * @param {string} address
 * @param {FormData | URLSearchParams} [body]
 * @returns {Promise<DocumentFragment>}
 */
export async function fetchPart(address, body) {
  const response = await fetch(address, { method: body ? "POST" : "GET", body }).catch(() => {
    throw new Error("The server cannot be reached. Try again in a moment.");
  });
  const part = parse(await response.text());
  if (!response.ok) throw new Error(part.querySelector(".verdict p")?.textContent ?? response.statusText);
  return part;
}

/**
 * Makes a trigger that never has two runs of the task under way. Calls during a run
 * add up to one more run, which sees the newest state.
 * @param {() => Promise<void>} task
 * @param {(message: string) => void} failed
 * @returns {() => Promise<void>}
 */
export function oneAtATime(task, failed) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch((error) => failed(error.message));
    }
    running = false;
  };
}

/**
 * @param {HTMLFormElement} form
 * @returns {URLSearchParams}
 */
export function formValues(form) {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}
