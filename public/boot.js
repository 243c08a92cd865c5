// Starts the page's wasm module, which is shipped compressed like every large file of the site.

/** @type {{ page: { script: string, wasm: string } }} */
const { page } = JSON.parse(document.getElementById("assets")?.textContent ?? "");

/** @returns {Promise<ArrayBuffer>} */
async function fetchModule() {
  const { body } = await fetch(page.wasm);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

try {
  const [bindings, module] = await Promise.all([import(`./${page.script}`), fetchModule()]);
  await bindings.default({ module_or_path: module });
} catch (error) {
  document
    .getElementById("loading")
    ?.replaceChildren("Coppice could not start. Check the connection, or try a newer browser.");
  throw error;
}
