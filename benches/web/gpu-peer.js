/// <reference lib="webworker" />
// onnxruntime-web on WebGPU. Its input is normalised and on the device before its time starts.

import { SIDE, download, serve, timeRepeatedly } from "./shared.js";

const RUNTIME = "./ort.webgpu.min.mjs";
const PIXELS = SIDE * SIDE;
/** `STORAGE`, `COPY_DST` and `COPY_SRC`. */
const USAGE = 0x80 | 0x08 | 0x04;

/** Each model's pass over a batch. @type {Map<string, (batch: number) => Promise<Float32Array>>} */
const passes = new Map();

/**
 * The squares with channels first.
 * @param {string} model
 */
async function normalised(model) {
  const [means, spreads] = model.startsWith("siglip")
    ? [[0.5, 0.5, 0.5], [0.5, 0.5, 0.5]]
    : [[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]];
  const pixels = await download("pixels");
  const input = new Float32Array(pixels.length);
  for (let at = 0; at < input.length; at++) {
    const plane = Math.floor(at / PIXELS);
    const channel = plane % 3;
    const byte = pixels[(plane - channel) * PIXELS + 3 * (at % PIXELS) + channel];
    input[at] = (byte / 255 - means[channel]) / spreads[channel];
  }
  return input;
}

serve({
  /** Gives the features of the first square. */
  async load(/** @type {string} */ model) {
    const ort = await import(RUNTIME);
    ort.env.wasm.numThreads = 1;
    ort.env.webgpu.powerPreference = "high-performance";
    const options = { executionProviders: ["webgpu"], graphOptimizationLevel: "all" };
    const session = await ort.InferenceSession.create(`${model}.onnx`, options);
    const [device, input] = [await ort.env.webgpu.device, await normalised(model)];
    const buffer = device.createBuffer({ size: input.byteLength, usage: USAGE });
    device.queue.writeBuffer(buffer, 0, input);
    const pass = async (/** @type {number} */ batch) => {
      const x = ort.Tensor.fromGpuBuffer(buffer, { dataType: "float32", dims: [batch, 3, SIDE, SIDE] });
      return (await session.run({ x }))[session.outputNames[0]].data;
    };
    passes.set(model, pass);
    return [Array.from(await pass(1))];
  },

  /** The milliseconds for an image. */
  time: async (/** @type {string} */ model, /** @type {number} */ batch, /** @type {number} */ leastMs) =>
    (await timeRepeatedly(leastMs, () => passes.get(model)?.(batch))) / batch,
});
