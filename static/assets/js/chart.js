import { init } from "../vendor/echarts.js";
import { all } from "./dom.js";
import "./layers.js";
import { Frame, valueAt } from "./scene.js";
import { describe } from "./tooltip.js";

/** @import {Axis, Layer, Probe} from "./scene.js" */

/** @type {Map<Element, Chart>} */
const charts = new Map();

// A chart is drawn when it nears the screen, and again when its size or the theme changes.
const nearScreen = new IntersectionObserver((entries) => entries.forEach((entry) => charts.get(entry.target)?.setNear(entry.isIntersecting)), { rootMargin: "100%" });
const resized = new ResizeObserver((entries) => entries.forEach((entry) => charts.get(entry.target)?.draw()));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => charts.forEach((chart) => chart.redraw()));
addEventListener("beforeprint", () => charts.forEach((chart) => chart.setNear(true)));
document.addEventListener("click", ({ target }) => {
  const key = target instanceof Element && target.closest("[data-series]");
  if (key instanceof HTMLElement) charts.get(key.closest("figure")?.querySelector(".chart") ?? key)?.toggle(key.dataset.series);
});

class Chart {
  near = false;
  /** The size at which the current data were drawn. */
  drawn = "";
  /** @type {Frame | undefined} */
  frame;
  /** @type {ReturnType<typeof init> | undefined} */
  echart;
  /** @type {Set<string | undefined>} The series that were switched off in the legend. */
  hidden = new Set();
  tooltip = Object.assign(document.createElement("div"), { className: "tooltip", hidden: true });

  /** @param {HTMLElement} element is followed by a script element that holds its JSON */
  constructor(element) {
    this.element = element;
    element.addEventListener("pointermove", (event) => this.point(event));
    element.addEventListener("pointerleave", () => (this.tooltip.hidden = true));
    element.addEventListener("click", (event) => this.steer(event));
  }

  /** @param {boolean} near */
  setNear(near) {
    this.near = near;
    this.draw();
  }

  /** @param {string | undefined} series */
  toggle(series) {
    if (!this.hidden.delete(series)) this.hidden.add(series);
    this.redraw();
  }

  redraw() {
    this.drawn = "";
    this.draw();
  }

  draw() {
    const { element } = this;
    const size = `${element.clientWidth}x${element.clientHeight}`;
    if (!this.near || element.clientWidth === 0 || size === this.drawn) return;
    this.drawn = size;
    const { option, scene } = JSON.parse(element.nextElementSibling?.textContent ?? "");
    const payload = option.series[0].itemPayload;
    payload.layers = payload.layers.filter((/** @type {Layer} */ layer) => !this.hidden.has(layer.series));
    scene.probes = scene.probes.filter((/** @type {Probe} */ probe) => !this.hidden.has(probe.name));
    for (const key of all(element.parentElement ?? element, "[data-series]")) key.ariaPressed = String(!this.hidden.has(key.dataset.series));
    const frame = (this.frame = new Frame(scene, element));
    option.textStyle = { fontFamily: frame.fontFamily };
    option.grid = { left: frame.left, top: frame.top, width: frame.width, height: frame.height, outerBoundsMode: "none" };
    dress(option.xAxis[0], scene.x, frame, frame.xLabelHeight, frame.upright ? { rotate: 90, width: frame.xLabelHeight } : {});
    dress(option.yAxis[0], scene.y, frame, frame.yLabelWidth, { width: frame.yLabelWidth });
    payload.frame = () => frame;
    if (!this.echart) {
      this.echart = init(element);
      element.append(this.tooltip);
    }
    this.echart.setOption(option, { notMerge: true });
    if (size !== `${this.echart.getWidth()}x${this.echart.getHeight()}`) this.echart.resize();
    element.dataset.drawn = "";
  }

  /** @param {MouseEvent} event */
  point(event) {
    const { tooltip, element, frame } = this;
    const { offsetX: x, offsetY: y } = event;
    tooltip.textContent = frame ? describe(frame, x, y) : "";
    tooltip.hidden = !tooltip.textContent;
    tooltip.style.left = `${Math.max(0, Math.min(x + 12, element.clientWidth - tooltip.offsetWidth))}px`;
    tooltip.style.top = `${y - tooltip.offsetHeight - 10}px`;
  }

  /** @param {MouseEvent} event */
  steer(event) {
    const { frame } = this;
    if (!frame?.contains(event.offsetX, event.offsetY)) return;
    const positions = frame.positions(event.offsetX, event.offsetY);
    const detail = [frame.scene.x, frame.scene.y].flatMap((axis, i) => (axis.control ? [[axis.control, valueAt(axis, positions[i])]] : []));
    if (detail.length > 0) this.element.dispatchEvent(new CustomEvent("steer", { bubbles: true, detail }));
  }
}

/**
 * Gives an ECharts axis the server's ticks and the theme's colours.
 * @param {any} option
 * @param {Axis} axis
 * @param {Frame} frame
 * @param {number} labelRoom
 * @param {object} labelStyle
 */
function dress(option, axis, frame, labelRoom, labelStyle) {
  const { fontSize } = frame;
  const labels = new Map(axis.ticks.map((tick) => [Math.min(Math.max(tick.at, axis.min), axis.max), tick.label]));
  const customValues = [...labels.keys()];
  for (const { lineStyle } of [option.axisLine, option.splitLine]) lineStyle.color = frame.color(lineStyle.color);
  Object.assign(option, {
    nameGap: labelRoom + 1.2 * fontSize,
    nameMoveOverlap: false,
    nameTextStyle: { color: frame.color("ink"), fontSize },
    axisTick: { show: true, length: 3, customValues },
    splitLine: { ...option.splitLine, customValues },
    axisLabel: { customValues, fontSize, color: frame.color("muted"), hideOverlap: true, overflow: "truncate", formatter: (/** @type {number} */ at) => labels.get(at) ?? "", ...labelStyle },
  });
}

/** @param {HTMLElement} element */
export function attach(element) {
  if (charts.has(element)) return;
  charts.set(element, new Chart(element));
  nearScreen.observe(element);
  resized.observe(element);
}

/**
 * Replaces a container's content. Figures that remain keep their canvas and are redrawn
 * before the next paint, so nothing flickers.
 * @param {HTMLElement} container
 * @param {DocumentFragment} content
 */
export function replaceContent(container, content) {
  const scrolled = scrollY;
  const before = new Map(all(container, ".chart").map((element) => [element.dataset.figure, element]));
  for (const fresh of all(content, ".chart")) {
    const kept = before.get(fresh.dataset.figure);
    if (!kept) continue;
    before.delete(fresh.dataset.figure);
    kept.className = fresh.className;
    kept.ariaLabel = fresh.ariaLabel;
    fresh.replaceWith(kept);
  }
  const folds = all(container, "details");
  all(content, "details").forEach((fold, i) => fold.toggleAttribute("open", folds[i]?.hasAttribute("open") ?? false));
  container.replaceChildren(content);
  scrollTo(scrollX, scrolled);
  for (const gone of before.values()) {
    charts.get(gone)?.echart?.dispose();
    charts.delete(gone);
    nearScreen.unobserve(gone);
    resized.unobserve(gone);
  }
  for (const element of all(container, ".chart")) {
    attach(element);
    charts.get(element)?.redraw();
  }
}
