// The ECharts custom series that draws a scene's layers.
import { graphic, registerCustomSeries } from "../vendor/echarts.js";

/** @import {Frame, Layer, Scale} from "./scene.js" */
/** @typedef {(path: CanvasRenderingContext2D) => void} Trace */

// The traces sit in an object, since ECharts would copy a bare list or function as numbers.
graphic.registerShape("traced", graphic.extendShape({
  shape: {},
  buildPath: (path, { batch }) => batch.traces.forEach((/** @type {Trace} */ trace) => trace(/** @type {any} */ (path))),
}));

registerCustomSeries("layers", (params) => {
  const { layers, frame } = /** @type {{layers: Layer[], frame: () => Frame}} */ (params.itemPayload);
  const at = frame();
  const children = layers.map((layer) => drawLayer(layer, at));
  if (at.scene.scale) children.push(colorBar(at.scene.scale, at));
  return /** @type {any} */ ({ type: "group", $mergeChildren: false, children });
});

/**
 * @param {Layer} layer
 * @param {Frame} frame
 * @returns {object}
 */
function drawLayer(layer, frame) {
  const x = layer.x.map((position) => frame.pixelX(position));
  const y = layer.y.map((position) => frame.pixelY(position));
  if (layer.shape === "labels") return { type: "group", children: labels(layer, frame, x, y) };
  const color = frame.color(layer.color);
  if (layer.shape === "dots" || layer.shape === "crosses") {
    const style = layer.shape === "crosses"
      ? { stroke: color, lineCap: "round" }
      : { fill: color, stroke: frame.color(layer.rim ?? "none"), strokeFirst: true, lineWidth: 2 * layer.width };
    const shown = [...x.keys()].filter((i) => frame.contains(x[i], y[i]));
    return { type: "group", children: paths(layer, style, shown.map((i) => symbol(layer.shape, x[i], y[i], layer.radii[i]))) };
  }
  const clipPath = { type: "rect", shape: { x: frame.left - 0.5, y: frame.top - 0.5, width: frame.width + 1, height: frame.height + 1 } };
  if (layer.shape === "cells") return { type: "group", clipPath, children: [cells(layer, frame, x, y)] };
  const style = layer.shape === "lines" ? { stroke: color, lineJoin: "round", lineDash: layer.dashed && [6, 4] } : { fill: color };
  const traces = runs(x).map(([from, to]) => (layer.shape === "heads" ? arrowHead(x, y, from, layer.width) : polyline(x, y, from, to)));
  return { type: "group", clipPath, children: paths(layer, style, traces) };
}

/**
 * Joins shapes into paths of a moderate size: one long path that crosses itself is slow
 * to paint, and so are tens of thousands of separate ones.
 * @param {Layer} layer
 * @param {object} style
 * @param {Trace[]} traces
 */
function paths(layer, style, traces) {
  const size = 24;
  return Array.from({ length: Math.ceil(traces.length / size) }, (_, i) => ({
    type: "traced",
    shape: { batch: { traces: traces.slice(i * size, (i + 1) * size) } },
    style: { fill: "none", stroke: "none", opacity: layer.opacity, lineWidth: layer.width, ...style },
  }));
}

/**
 * @param {number[]} x
 * @returns {[number, number][]} the ends of each stretch without a missing value
 */
function runs(x) {
  /** @type {[number, number][]} */
  const found = [];
  for (let from = 0, to = 0; to <= x.length; to++) {
    if (Number.isFinite(x[to])) continue;
    if (to > from + 1) found.push([from, to]);
    from = to + 1;
  }
  return found;
}

/** @type {(x: number[], y: number[], from: number, to: number) => Trace} */
const polyline = (x, y, from, to) => (path) => {
  path.moveTo(x[from], y[from]);
  for (let i = from + 1; i < to; i++) path.lineTo(x[i], y[i]);
};

/** @type {(x: number[], y: number[], from: number, width: number) => Trace} */
const arrowHead = (x, y, from, width) => (path) => {
  const angle = Math.atan2(y[from + 1] - y[from], x[from + 1] - x[from]);
  const [dx, dy, size] = [Math.cos(angle), Math.sin(angle), 4 + 3 * width];
  const [tipX, tipY] = [x[from + 1] - 5 * dx, y[from + 1] - 5 * dy];
  path.moveTo(tipX, tipY);
  for (const side of [0.4, -0.4]) path.lineTo(tipX - size * (dx + side * dy), tipY - size * (dy - side * dx));
};

/** @type {(shape: string, x: number, y: number, radius: number) => Trace} */
const symbol = (shape, x, y, radius) => (path) => {
  if (shape === "dots") {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  for (const rise of [radius, -radius]) {
    path.moveTo(x - radius, y - rise);
    path.lineTo(x + radius, y + rise);
  }
};

/**
 * @param {Frame} frame
 * @param {string} text
 * @param {object} style
 */
function words(frame, text, style) {
  return { type: "text", style: { text, fontSize: frame.fontSize, fontFamily: frame.fontFamily, fill: frame.color("muted"), ...style } };
}

/**
 * Writes each label above its point, unless an earlier one is in the way.
 * @param {Layer} layer
 * @param {Frame} frame
 * @param {number[]} x
 * @param {number[]} y
 */
function labels(layer, frame, x, y) {
  /** @type {{left: number, right: number, y: number}[]} */
  const taken = [];
  return layer.texts.flatMap((text, i) => {
    const width = frame.textWidth(text);
    const left = Math.max(frame.left, Math.min(x[i] - width / 2, frame.left + frame.width - width));
    const covered = taken.some((other) => other.left < left + width && left < other.right && Math.abs(other.y - y[i]) < frame.fontSize);
    if (covered || !frame.contains(x[i], y[i])) return [];
    taken.push({ left, right: left + width, y: y[i] });
    return words(frame, text, { x: left, y: y[i] - layer.radii[i] - 3, verticalAlign: "bottom", fill: frame.color("ink"), stroke: frame.color("paper"), lineWidth: 3 });
  });
}

/**
 * Paints a heat map as one image, enlarged without blur.
 * @param {Layer} layer
 * @param {Frame} frame
 * @param {number[]} x
 * @param {number[]} y
 */
function cells(layer, frame, x, y) {
  const levels = atob(layer.levels);
  const shades = (frame.scene.scale?.shades ?? []).map((shade) => [1, 3, 5].map((at) => parseInt(shade.slice(at, at + 2), 16)).concat(255));
  const pixels = new ImageData(layer.columns, levels.length / layer.columns);
  for (let i = 0; i < levels.length; i++) pixels.data.set(shades[levels.charCodeAt(i)] ?? [], 4 * i);
  const small = new OffscreenCanvas(pixels.width, pixels.height);
  small.getContext("2d")?.putImageData(pixels, 0, 0);

  const zoom = devicePixelRatio;
  const image = Object.assign(document.createElement("canvas"), { width: Math.ceil(zoom * frame.width), height: Math.ceil(zoom * frame.height) });
  const pen = image.getContext("2d");
  if (pen) {
    pen.imageSmoothingEnabled = false;
    pen.setTransform(zoom * (x[1] - x[0]), 0, 0, zoom * (y[1] - y[0]), zoom * (x[0] - frame.left), zoom * (y[0] - frame.top));
    pen.drawImage(small, 0, 0, 1, 1);
  }
  return { type: "image", style: { image, x: frame.left, y: frame.top, width: frame.width, height: frame.height } };
}

/**
 * @param {Scale} scale
 * @param {Frame} frame
 */
function colorBar(scale, frame) {
  const em = frame.fontSize;
  const x = frame.left + frame.width + em;
  const colorStops = scale.shades.map((color, i) => ({ color, offset: i / (scale.shades.length - 1) }));
  const bar = { type: "rect", shape: { x, y: frame.top, width: em, height: frame.height }, style: { fill: { type: "linear", x: 0, y: 1, x2: 0, y2: 0, colorStops } } };
  const ticks = scale.ticks.map(({ at, label }) =>
    words(frame, label, { x: x + 1.4 * em, y: frame.top + (frame.height * (scale.max - at)) / (scale.max - scale.min), verticalAlign: "middle" }));
  const title = words(frame, scale.title, { align: "center", fill: frame.color("ink") });
  return { type: "group", children: [bar, ...ticks, { ...title, rotation: Math.PI / 2, x: x + 2 * em + frame.scaleLabelWidth, y: frame.top + frame.height / 2 }] };
}
