/// <reference lib="webworker" />
// What a page would do without Coppice: `createImageBitmap` and onnxruntime-web.

import { SIDE, canvas, pattern, serve, timeEach } from "./shared.js";

const RUNTIME = "./ort.wasm.min.mjs";
const PIXELS = SIDE * SIDE;
const MEANS = [0.485, 0.456, 0.406];
const SPREADS = [0.229, 0.224, 0.225];
/** Decoded ahead of the network, on the browser's own threads. */
const FILES_AHEAD = 3;

const input = Float32Array.from({ length: 3 * PIXELS }, (_, at) =>
  pattern(at % PIXELS, Math.floor(at / PIXELS)),
);
const square = canvas(SIDE, SIDE);
square.imageSmoothingQuality = "medium";

/** @type {() => Promise<Float32Array>} */
let forward;

/** @param {ImageBitmap} bitmap */
function squarePixels(bitmap) {
  square.drawImage(bitmap, 0, 0, SIDE, SIDE);
  bitmap.close();
  return square.getImageData(0, 0, SIDE, SIDE).data;
}

/** @param {File} file */
const decode = (file) => createImageBitmap(file, { resizeWidth: SIDE, resizeHeight: SIDE });

/** @typedef {{ file: File, width: number, height: number }} Photo A file and its preview's size. */

/** @param {Photo} photo */
async function readPhoto({ file, width, height }) {
  const bitmap = await createImageBitmap(file, {
    resizeWidth: width,
    resizeHeight: height,
    resizeQuality: "medium",
  });
  const context = canvas(width, height);
  context.drawImage(bitmap, 0, 0);
  const preview = await context.canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
  return { preview, input: squarePixels(bitmap) };
}

serve({
  async load(/** @type {string} */ model) {
    const ort = await import(RUNTIME);
    ort.env.wasm.numThreads = 1;
    const session = await ort.InferenceSession.create(model, { graphOptimizationLevel: "all" });
    const x = new ort.Tensor("float32", input, [1, 3, SIDE, SIDE]);
    forward = async () => (await session.run({ x }))[session.outputNames[0]].data;
    return Array.from(await forward());
  },

  forward: (/** @type {number} */ passes) => timeEach(Array.from({ length: passes }), forward),

  readPhoto,

  readPhotos: (/** @type {Photo[]} */ photos) => timeEach(photos, readPhoto),

  async describe(/** @type {File[]} */ files) {
    const ahead = files.splice(0, FILES_AHEAD).map(decode);
    for (let next = ahead.shift(); next; next = ahead.shift()) {
      ahead.push(...files.splice(-1).map(decode));
      const rgba = squarePixels(await next);
      for (let channel = 0; channel < 3; channel++) {
        const [scale, offset] = [1 / 255 / SPREADS[channel], MEANS[channel] / SPREADS[channel]];
        for (let pixel = 0; pixel < PIXELS; pixel++) {
          input[channel * PIXELS + pixel] = rgba[4 * pixel + channel] * scale - offset;
        }
      }
      await forward();
    }
  },
});
