// The laboratory's page. It holds a worker for each side, and hands them the site's own parts.

import { SIDE, download, loadProbe, rows, start } from "./shared.js";

const site = new DOMParser().parseFromString(await (await fetch("index.html")).text(), "text/html");
document.head.append(...site.querySelectorAll("#assets"));
const probe = await loadProbe();

const ours = start("ours.js");

const files = () => [...(document.querySelector("input")?.files ?? [])];

/** Milliseconds for the peer to describe every file, on as many workers as the page would use. */
async function bareLoop() {
  const workers = Array.from({ length: probe.workerCount() }, () => start("peer.js"));
  await Promise.all(workers.map((worker) => worker("load", "mobilenet.onnx")));
  const all = files();
  const share = (/** @type {number} */ turn) => all.filter((_, at) => at % workers.length === turn);
  const began = performance.now();
  await Promise.all(workers.map((worker, turn) => worker("describe", share(turn))));
  return performance.now() - began;
}

/**
 * The peak signal-to-noise ratio of RGBA pixels, in decibels.
 * @param {Uint8Array} pixels
 * @param {Uint8Array} ideal
 */
function fidelity(pixels, ideal) {
  const error = ideal.reduce((sum, value, at) => sum + (value - pixels[at]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * 0.75 * ideal.length) / error);
}

/** The files with the sizes of our previews, which the peer's are to have too. @type {object[]} */
const photos = [];

/**
 * For each side, the fidelity of its worst network input.
 * @param {ReturnType<typeof start>} peer
 */
async function comparePhotos(peer) {
  const worst = [Infinity, Infinity];
  for (const file of files()) {
    const [, width, height, input] = await ours("readPhoto", file);
    photos.push({ file, width, height });
    const theirs = await peer("readPhoto", photos.at(-1));
    const ideal = await ours("idealInput", file);
    worst[0] = Math.min(worst[0], fidelity(input, ideal));
    worst[1] = Math.min(worst[1], fidelity(theirs.input, ideal));
  }
  return worst;
}

/** What WebGPU would give the page, if anything. */
async function adapter() {
  const { gpu } = /** @type {any} */ (navigator);
  // Chromium never answers if it is told to use a GPU and finds only a software driver.
  const silence = new Promise((resolve) => setTimeout(resolve, 10_000));
  const found = await Promise.race([gpu?.requestAdapter({ powerPreference: "high-performance" }), silence]);
  if (!found) return null;
  const { vendor, architecture, description, isFallbackAdapter } = found.info;
  const name = description || `${vendor} ${architecture}`;
  return { name, isSoftware: isFallbackAdapter, hasHalves: found.features.has("shader-f16") };
}

/**
 * The processor's features of every square, the milliseconds for each, and the number of workers.
 * @param {string} kind
 */
async function onAllCores(kind) {
  const pixels = await download("pixels");
  const squares = rows(pixels, pixels.length / (3 * SIDE * SIDE));
  const size = Math.ceil(squares.length / navigator.hardwareConcurrency);
  const workers = Array.from({ length: Math.ceil(squares.length / size) }, () => start("ours.js"));
  await Promise.all(workers.map((worker) => worker("warmUp", kind)));
  const began = performance.now();
  const shares = workers.map((worker, at) => worker("describe", squares.slice(at * size, (at + 1) * size)));
  const features = (await Promise.all(shares)).flat();
  return [features, (performance.now() - began) / squares.length, workers.length];
}

Object.assign(window, { probe, ours, start, files, photos, bareLoop, comparePhotos, adapter, onAllCores });
