/// <reference lib="webworker" />
// Coppice's side of each comparison, and kodama's, both through the probe.

import { SIDE, canvas, download, loadProbe, pattern, rows, serve, timeEach, timeRepeatedly } from "./shared.js";

const loading = loadProbe();
const input = Float32Array.from({ length: SIDE * SIDE * 3 }, (_, at) =>
  pattern(Math.floor(at / 3), at % 3),
);

/** @type {{ forward(input: Float32Array): Float32Array }} */
let network;
/** @type {{ points: Float32Array, width: number, program: unknown, tree?: any }} */
let clustering;
/** @type {{ describe(square: Uint8Array): Float32Array, trial(): unknown }} */
let processor;
/** @type {{ network: any, pixels: Uint8Array, count: number }} */
let gpu;

/** @param {string} kind */
async function loadOnProcessor(kind) {
  processor = new (await loading).OnProcessor(kind, await download("weights"));
}

/**
 * A file at full size, as the probe's picture.
 * @param {File} file
 */
async function wholePicture(file) {
  const bitmap = await createImageBitmap(file);
  const { width, height } = bitmap;
  const context = canvas(width, height);
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return new (await loading).Picture(width, height, context.getImageData(0, 0, width, height).data);
}

/** @param {File} file */
async function readPhoto(file) {
  return (await loading).readPhoto(file);
}

/**
 * @template T
 * @param {() => T | Promise<T>} work
 * @returns {Promise<[number, T]>} The milliseconds that it took, and its result.
 */
async function timed(work) {
  const began = performance.now();
  const result = await work();
  return [performance.now() - began, result];
}

/** @param {Float32Array} heights */
const total = (heights) => heights.reduce((sum, height) => sum + height, 0);

serve({
  ready: async () => void (await loading),

  async load(/** @type {string} */ kind) {
    network = new (await loading)[kind](await download("weights"));
    return Array.from(network.forward(input));
  },

  forward: (/** @type {number} */ passes) =>
    timeEach(Array.from({ length: passes }), () => network.forward(input)),

  async warmUp(/** @type {string} */ kind) {
    await loadOnProcessor(kind);
    processor.trial();
  },

  describe: (/** @type {Uint8Array[]} */ squares) =>
    squares.map((square) => Array.from(processor.describe(square))),

  /** The milliseconds until the GPU was ready, and how many pictures it takes at once. */
  async openGpu(/** @type {string} */ kind) {
    await loadOnProcessor(kind);
    const [weights, pixels] = await Promise.all(["weights", "pixels"].map(download));
    const [probe, trial] = [await loading, processor.trial()];
    const [ms, opened] = await timed(() => probe.OnGpu.open(weights, trial));
    gpu = { network: opened, pixels, count: pixels.length / (3 * SIDE * SIDE) };
    return [ms, opened.batch()];
  },

  describeOnGpu: async () =>
    rows(await gpu.network.describe(gpu.pixels), gpu.count).map((row) => Array.from(row)),

  timeGpu: async (/** @type {number} */ leastMs) =>
    (await timeRepeatedly(leastMs, () => gpu.network.describe(gpu.pixels))) / gpu.count,

  async slic(/** @type {File[]} */ files, /** @type {number} */ regions) {
    const [probe, pictures] = [await loading, await Promise.all(files.map(wholePicture))];
    const cut = (/** @type {unknown} */ picture) => new probe.Regions(picture, regions).free();
    cut(pictures[0]);
    return timeEach(pictures, cut);
  },

  readPhoto,

  readPhotos: (/** @type {File[]} */ files) => timeEach(files, readPhoto),

  /** The network's input as a decoding at full size gives it. */
  async idealInput(/** @type {File} */ file) {
    const picture = await wholePicture(file);
    const pixels = picture.resized(SIDE, SIDE);
    picture.free();
    return pixels;
  },

  async takePoints(/** @type {number} */ width, /** @type {unknown} */ program) {
    clustering = { points: new Float32Array((await download("points")).buffer), width, program };
  },

  async ward() {
    const [probe, { points, width, program }] = [await loading, clustering];
    const [ms, tree] = await timed(() => probe.teamWard(points, width, program, 2));
    clustering.tree = tree;
    return { ms, heights: total(tree.heights()) };
  },

  async structuralChange() {
    const { points, width, tree } = clustering;
    return (await timed(() => tree.structuralChange(points, width)))[0];
  },

  async kodama() {
    const [probe, { points, width }] = [await loading, clustering];
    const [ms, heights] = await timed(() => probe.kodamaWard(points, width));
    return { ms, heights: total(heights) };
  },
});
