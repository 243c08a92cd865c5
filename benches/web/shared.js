// What the laboratory's page and both kinds of worker have in common.

/** The width and height of a network's input. */
export const SIDE = 224;

/**
 * Starts a worker, and gives a function that calls one of its jobs by name.
 * @param {string} script
 * @returns {(job: string, ...args: unknown[]) => Promise<any>}
 */
export function start(script) {
  const worker = new Worker(script, { type: "module" });
  return (job, ...args) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      worker.addEventListener("error", (event) => reject(new Error(`${script}: ${event.message}`)));
      port1.addEventListener("message", ({ data }) =>
        "error" in data ? reject(new Error(data.error)) : resolve(data.value),
      );
      port1.start();
      worker.postMessage({ job, args }, [port2]);
    });
}

/**
 * Inside a worker, answers the calls of {@link start}.
 * @param {Record<string, (...args: any[]) => unknown>} jobs
 */
export function serve(jobs) {
  self.addEventListener("message", async (event) => {
    const { data, ports } = /** @type {MessageEvent} */ (event);
    const [port] = ports;
    try {
      port.postMessage({ value: await jobs[data.job](...data.args) }, []);
    } catch (error) {
      port.postMessage({ error: String(error) }, []);
    }
  });
}

/** The probe's exports. Its script only declares a variable, so it cannot be imported. */
export async function loadProbe() {
  const script = await (await fetch("probe.js")).text();
  const probe = new Function(`${script}; return wasm_bindgen;`)();
  await probe({ module_or_path: "probe_bg.wasm" });
  return probe;
}

/** @param {string} url */
export async function download(url) {
  return new Uint8Array(await (await fetch(url)).arrayBuffer());
}

/**
 * The mean milliseconds that `work` takes for an item, one item at a time.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} work
 */
export async function timeEach(items, work) {
  const began = performance.now();
  for (const item of items) await work(item);
  return (performance.now() - began) / items.length;
}

/**
 * The mean milliseconds of `work`, which is done once and then until so many have passed.
 * @param {number} leastMs
 * @param {() => unknown} work
 */
export async function timeRepeatedly(leastMs, work) {
  const began = performance.now();
  for (let runs = 1; ; runs++) {
    await work();
    if (performance.now() - began >= leastMs) return (performance.now() - began) / runs;
  }
}

/**
 * Splits values into so many equal rows.
 * @param {Float32Array | Uint8Array} values
 * @param {number} count
 */
export function rows(values, count) {
  const width = values.length / count;
  return Array.from({ length: count }, (_, row) => values.slice(row * width, (row + 1) * width));
}

/**
 * A smooth pattern to give a network.
 * @param {number} pixel
 * @param {number} channel
 */
export function pattern(pixel, channel) {
  const [x, y] = [pixel % SIDE, Math.floor(pixel / SIDE)];
  return Math.sin(0.05 * (channel + 1) * x) + Math.cos(0.03 * y + channel);
}

/**
 * A canvas in main memory.
 * @param {number} width
 * @param {number} height
 */
export function canvas(width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("The browser refused a canvas.");
  return context;
}
