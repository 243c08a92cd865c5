// Prints the class that onnxruntime-web gives each picture on standard input.
// Usage: node answer.mjs PACKAGE_FOLDER MODEL, with a JSON list of [height, width, base64] as input.

/**
 * @typedef {{ argv: string[], getBuiltinModule(name: string): any }} NodeProcess
 * @type {NodeProcess}
 */
const process = /** @type {any} */ (globalThis).process;
const [packages, model] = process.argv.slice(2);
const { readFileSync } = process.getBuiltinModule("fs");
const ort = process.getBuiltinModule("module").createRequire(`${packages}/`)("onnxruntime-web");

const session = await ort.InferenceSession.create(readFileSync(model));
/** @type {[number, number, string][]} */
const pictures = JSON.parse(readFileSync(0, "utf8"));
for (const [height, width, pixels] of pictures) {
  const bytes = Uint8Array.from(atob(pixels), (letter) => letter.charCodeAt(0));
  const image = new ort.Tensor("uint8", bytes, [height, width, 3]);
  /** @type {Float32Array} */
  const chances = (await session.run({ image })).probabilities.data;
  console.log(chances.indexOf(Math.max(...chances)));
}
