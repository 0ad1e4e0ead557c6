import { valueAt } from "./scene.js";

/** @import {Axis, Frame, Probe} from "./scene.js" */

const reach = 24;

/**
 * Says what lies under the pointer: the nearest point within reach, or else a cell.
 * @param {Frame} frame
 * @param {number} x
 * @param {number} y
 * @returns {string} plain text, empty if there is nothing
 */
export function describe(frame, x, y) {
  let nearest = reach ** 2;
  /** @type {[Probe, number] | undefined} */
  let point;
  let cell = "";
  for (const probe of frame.scene.probes) {
    if (probe.columns) {
      cell = describeCell(frame, probe, probe.columns, x, y) || cell;
      continue;
    }
    for (let i = 0; i < probe.x.length; i++) {
      const distance = (frame.pixelX(probe.x[i]) - x) ** 2 + (frame.pixelY(probe.y[i]) - y) ** 2;
      if (distance <= nearest) [nearest, point] = [distance, [probe, i]];
    }
  }
  if (!point || (cell && nearest > (reach / 3) ** 2)) return cell;
  const [probe, i] = point;
  return sentence(frame, probe, i, probe.x[i] ?? NaN, probe.y[i] ?? NaN);
}

/** @type {(frame: Frame, probe: Probe, columns: number, x: number, y: number) => string} */
function describeCell(frame, probe, columns, x, y) {
  const [atX, atY] = frame.positions(x, y);
  const [column, centreX] = cellAlong(probe.x.map(Number), columns, atX);
  const [row, centreY] = cellAlong(probe.y.map(Number), (probe.values?.length ?? 0) / columns, atY);
  const i = row * columns + column;
  return typeof probe.values?.[i] === "number" && frame.contains(x, y) ? sentence(frame, probe, i, centreX, centreY) : "";
}

/** @type {(ends: number[], count: number, position: number) => [number, number]} */
function cellAlong([first, last], count, position) {
  const i = Math.floor((count * (position - first)) / (last - first));
  return i >= 0 && i < count ? [i, first + ((i + 0.5) * (last - first)) / count] : [NaN, NaN];
}

/** @type {(frame: Frame, probe: Probe, i: number, x: number, y: number) => string} */
function sentence({ scene }, probe, i, x, y) {
  const value = probe.values?.[i];
  return [
    probe.name,
    coordinate(scene.x, x),
    coordinate(scene.y, y),
    probe.texts?.[i],
    typeof value === "number" && `${scene.scale?.title || "Value"}: ${value}`,
  ].filter(Boolean).join("\n");
}

/** @type {(axis: Axis, position: number) => string} */
function coordinate(axis, position) {
  if (axis.hidden) return "";
  const value = valueAt(axis, position);
  const text = axis.categories?.[Math.round(value)] ?? String(axis.log ? Number(value.toPrecision(3)) : Number(value.toFixed(Math.abs(value) < 1e-3 ? 12 : 4)));
  return axis.title ? `${axis.title}: ${text}` : text;
}
