// The data that the server's figure package sends, and the geometry of its plot area.

/**
 * @typedef {{at: number, label: string}} Tick
 * @typedef {{title: string, categories?: string[], log: boolean, downwards: boolean, hidden: boolean,
 *   control?: string, min: number, max: number, ticks: Tick[]}} Axis
 * @typedef {{title: string, min: number, max: number, shades: string[], ticks: Tick[]}} Scale
 * @typedef {(number | null)[]} Floats
 * @typedef {{name?: string, x: Floats, y: Floats, texts?: string[], values?: Floats, columns?: number}} Probe
 * @typedef {{x: Axis, y: Axis, scale?: Scale, square: boolean, probes: Probe[]}} Scene
 * @typedef {{series?: string, shape: string, x: Floats, y: Floats, color: string, opacity: number, width: number,
 *   dashed?: boolean, rim?: string, radii: number[], texts: string[], columns: number, levels: string}} Layer
 */

/** The plot area of a chart, in pixels, and the map between positions and pixels. */
export class Frame {
  /**
   * @param {Scene} scene
   * @param {HTMLElement} element
   */
  constructor(scene, element) {
    const style = getComputedStyle(element);
    const { x, y } = (this.scene = scene);
    const em = (this.fontSize = parseFloat(style.fontSize) * 0.75);
    this.fontFamily = style.fontFamily;
    /** @type {Record<string, string>} */
    this.theme = Object.fromEntries(["ink", "muted", "faint", "grid", "paper"].map((name) => [name, style.getPropertyValue(`--${name}`)]));

    const widest = (/** @type {Tick[]} */ ticks) => Math.max(0, ...ticks.map((tick) => this.textWidth(tick.label)));
    this.yLabelWidth = Math.min(widest(y.ticks) + 2, 0.4 * element.clientWidth);
    this.scaleLabelWidth = widest(scene.scale?.ticks ?? []);
    const left = y.hidden ? em : this.yLabelWidth + (y.title ? 2.7 : 1) * em;
    const right = scene.scale ? this.scaleLabelWidth + 4.4 * em : 1.5 * em;
    const width = Math.max(1, element.clientWidth - left - right);
    this.upright = Boolean(x.categories) && (widest(x.ticks) + 4) * x.ticks.length > width;
    this.xLabelHeight = this.upright ? Math.min(widest(x.ticks) + 2, 0.35 * element.clientHeight) : em;
    const height = Math.max(1, element.clientHeight - 1.2 * em - (x.hidden ? em : this.xLabelHeight + (x.title ? 2.7 : 1) * em));
    this.width = scene.square ? Math.min(width, height) : width;
    this.height = scene.square ? this.width : height;
    this.left = left + (width - this.width) / 2;
    this.top = 1.2 * em;
  }

  /** @param {string} text */
  textWidth(text) {
    if (!ruler) return 0;
    ruler.font = `${this.fontSize}px ${this.fontFamily}`;
    return ruler.measureText(text).width;
  }

  /** @param {string} paint a colour, or the name of one of the theme's */
  color(paint) {
    return this.theme[paint] ?? paint;
  }

  /** @param {number | null} position */
  pixelX(position) {
    const { min, max } = this.scene.x;
    return this.left + (this.width * ((position ?? NaN) - min)) / (max - min);
  }

  /** @param {number | null} position */
  pixelY(position) {
    const { min, max } = this.scene.y;
    return this.top + (this.height * (max - (position ?? NaN))) / (max - min);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {[number, number]} the positions at this pixel
   */
  positions(x, y) {
    const { x: across, y: up } = this.scene;
    return [across.min + ((x - this.left) / this.width) * (across.max - across.min), up.max - ((y - this.top) / this.height) * (up.max - up.min)];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  contains(x, y) {
    return x >= this.left - 1 && x <= this.left + this.width + 1 && y >= this.top - 1 && y <= this.top + this.height + 1;
  }
}

const ruler = document.createElement("canvas").getContext("2d");

/**
 * Turns a position on an axis back into the data's own value.
 * @param {Axis} axis
 * @param {number} position
 */
export function valueAt(axis, position) {
  if (axis.log) return 10 ** position;
  return axis.downwards ? -position : position;
}
