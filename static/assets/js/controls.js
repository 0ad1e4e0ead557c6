// Sliders, menus and clicks on figures, which the server answers with redrawn blocks.
import { all, fetchPart, find, oneAtATime } from "./dom.js";

/** @param {HTMLElement} section */
export function attach(section) {
  const form = find(section, "form.controls", HTMLFormElement);
  const alert = find(form, "[role=alert]", HTMLElement);
  const controls = [...form.elements].filter((control) => control instanceof HTMLInputElement || control instanceof HTMLSelectElement);
  // A slider rounds its value to a step, so one that was not moved keeps the exact value given.
  const state = new URLSearchParams(controls.map((control) => [control.name, control.dataset.exact ?? control.value]));
  const showInAddresses = addressKeeper();

  const redraw = oneAtATime(async () => {
    const asked = new URLSearchParams(state);
    const address = withState(section.dataset.source ?? "", asked);
    const [{ replaceContent }, content] = await Promise.all([import("./chart.js"), fetchPart(address.href)]);
    replaceContent(find(section, "[data-redrawn]", HTMLElement), content);
    alert.textContent = "";
    // Links take only a state that was drawn, so they always open.
    showInAddresses(asked);
    const title = section.closest(".single")?.querySelector(".figure-title");
    if (title) document.querySelector("h1")?.replaceChildren(title.textContent ?? "");
  }, (message) => (alert.textContent = message));

  /** @param {HTMLInputElement | HTMLSelectElement} control */
  function take(control) {
    state.set(control.name, control.value);
    control.parentElement?.querySelector("output")?.replaceChildren(control.value);
  }

  for (const control of controls) {
    control.addEventListener("input", () => {
      take(control);
      redraw();
    });
  }
  document.addEventListener("steer", (event) => {
    const owner = /** @type {Element} */ (event.target).closest(".interactive") ?? document.querySelector(".interactive");
    if (owner !== section) return;
    for (const [name, value] of /** @type {CustomEvent<[string, number][]>} */ (event).detail) {
      const control = controls.find((candidate) => candidate.name === name);
      if (!control) continue;
      if (control instanceof HTMLSelectElement) control.selectedIndex = nearestChoice(control, value);
      else control.value = String(value);
      take(control);
    }
    redraw();
  });
}

/**
 * @param {HTMLSelectElement} menu
 * @param {number} value is matched to numeric choices, and otherwise counts from 0
 */
function nearestChoice(menu, value) {
  const gaps = [...menu.options].map((option, i) => Math.abs((Number.isFinite(+option.value) ? +option.value : i) - value));
  return gaps.indexOf(Math.min(...gaps));
}

/**
 * @param {string} address
 * @param {URLSearchParams} state
 */
function withState(address, state) {
  const url = new URL(address, location.href);
  state.forEach((value, name) => url.searchParams.set(name, value));
  return url;
}

/**
 * Browsers refuse a page that rewrites its address many times a second, so
 * a state waits for a pause, or for a click that might leave the page.
 * @returns {(state: URLSearchParams) => void}
 */
function addressKeeper() {
  /** @type {URLSearchParams | undefined} */
  let waiting;
  let timer = 0;
  const flush = () => {
    if (waiting) putInAddresses(waiting);
    waiting = undefined;
  };
  addEventListener("click", flush, { capture: true });
  return (state) => {
    waiting = state;
    clearTimeout(timer);
    timer = setTimeout(flush, 150);
  };
}

/**
 * Puts the state into the page's address, beside that of a lesson's other exhibits,
 * and into every link that carries it. An exhibit's links come with its redrawn part.
 * @param {URLSearchParams} state
 */
function putInAddresses(state) {
  const query = `?${state}`;
  history.replaceState(null, "", withState(location.href, state));
  for (const element of all(document, "[data-stateful]:not(.exhibit *)")) {
    if (element instanceof HTMLAnchorElement) element.search = query;
    else if (element instanceof HTMLImageElement) element.src = element.src.replace(/\?.*|$/, query);
    else element.textContent = query;
  }
}
