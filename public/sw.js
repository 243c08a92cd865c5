// Keeps one whole build of the site in a cache, so that it runs with the network off.
//
// A new build takes over as soon as all of it is cached. Tabs that are open by then go on asking
// for their own build's files, whose names hold their hashes, so older caches stay until those
// tabs are gone.

/// <reference lib="webworker" />
"use strict";

/**
 * @typedef {object} Build
 * @property {string} id Also written into the build's page.
 * @property {Record<string, string>} hashes Each other file's SHA-256, in base 64.
 * @property {string[]} plain The files of the worker without relaxed SIMD.
 * @property {string[]} relaxed The files of the worker with it.
 * @property {string[]} words The files of the worker for SigLIP's text tower, which are optional too.
 * @property {string[]} gpu The files of the worker for the GPU, likewise.
 * @property {string[]} optional Large files that are kept only once the page has asked for them.
 */

/** @type {Build} */
const BUILD = JSON.parse("{{build}}");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// Caches belong to the origin, which other copies of the site may share.
const CACHE_PREFIX = `coppice ${worker.registration.scope} `;
const CACHE = CACHE_PREFIX + BUILD.id;
// One for all builds, since the names of these files hold their hashes.
const OPTIONAL_CACHE = `coppice-optional ${worker.registration.scope}`;
const PAGE = "index.html";

/** A module whose one function is an `f32x4.relaxed_madd` of three splats. */
const RELAXED_MADD = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 19, 1, 17, 0,
  65, 0, 253, 15, 65, 0, 253, 15, 65, 0, 253, 15, 253, 133, 2, 11,
]);

/**
 * Tabs known to run this build. A restart forgets them, which only puts off the tidying.
 * @type {Set<string>}
 */
const ownTabs = new Set();

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [url] = request.url.split(/[?#]/);
  const { scope } = worker.registration;
  if (request.method !== "GET" || !url.startsWith(scope)) return;

  const path = url.slice(scope.length) || PAGE;
  const download = () => (BUILD.optional.includes(path) ? keep(path) : fetch(request));
  event.respondWith(cached(path).then((response) => response ?? download()));
  if (request.mode === "navigate") ownTabs.add(event.resultingClientId);
  else if (ownTabs.has(event.clientId)) event.waitUntil(dropOtherBuilds());
});

/** Caches every needed file or none. After a failure, the browser tries again at the next visit. */
async function install() {
  const otherWorker = WebAssembly.validate(RELAXED_MADD) ? BUILD.plain : BUILD.relaxed;
  const unused = [...otherWorker, ...BUILD.optional];
  if (await keepsTextTower()) await Promise.all(BUILD.words.map(keep));
  if (await hasUsedGpu()) await Promise.all(BUILD.gpu.map(keep));
  const paths = [PAGE, ...Object.keys(BUILD.hashes)].filter((path) => !unused.includes(path));
  const responses = await Promise.all(paths.map(obtain));
  const cache = await caches.open(CACHE);
  await Promise.all(paths.map((path, index) => cache.put(path, responses[index])));
  await worker.skipWaiting();
}

/** @returns {Promise<boolean>} If so, each new build needs its worker offline too. */
async function keepsTextTower() {
  const parts = BUILD.optional.filter((path) => path.startsWith("siglip-text-"));
  return parts.length > 0 && Boolean(await cached(parts[0]));
}

/** @returns {Promise<boolean>} The same for the GPU's worker. */
async function hasUsedGpu() {
  const kept = (await caches.has(OPTIONAL_CACHE)) ? await (await caches.open(OPTIONAL_CACHE)).keys() : [];
  return kept.some(({ url }) => url.startsWith(`${worker.registration.scope}gpu-`));
}

/**
 * Downloads an optional file and keeps it, if there is room.
 * @param {string} path
 * @returns {Promise<Response>}
 */
async function keep(path) {
  const response = await obtain(path);
  await caches
    .open(OPTIONAL_CACHE)
    .then((cache) => cache.put(path, response.clone()))
    .catch(() => undefined);
  return response;
}

/**
 * This build's version of a file, from the cheapest place that has it: an older build, the
 * browser's HTTP cache, or the host.
 * @param {string} path
 * @returns {Promise<Response>}
 */
async function obtain(path) {
  return (
    (await verified(path, await cached(path))) ??
    (await verified(path, await fetch(path, { cache: "force-cache" }))) ??
    (await verified(path, await fetch(path, { cache: "reload" }))) ??
    Promise.reject(new Error(`The host does not have ${path} of build ${BUILD.id}.`))
  );
}

/**
 * A copy of the response, if it holds this build's version of the file.
 * @param {string} path
 * @param {Response | undefined} response
 * @returns {Promise<Response | undefined>}
 */
async function verified(path, response) {
  if (!response?.ok) return undefined;
  const body = await response.arrayBuffer();
  // Some hosts add to the pages that they serve, so the page is known by its id, not its hash.
  const isRight =
    path === PAGE
      ? new TextDecoder().decode(body).includes(BUILD.id)
      : (await sha256(body)) === BUILD.hashes[path];
  // The copy forgets any redirect, which would make it unfit to answer a navigation.
  return isRight ? new Response(body, { headers: response.headers }) : undefined;
}

/**
 * @param {ArrayBuffer} bytes
 * @returns {Promise<string>} In base 64.
 */
async function sha256(bytes) {
  const digest = await crypto.subtle.digest("SHA-256", bytes);
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

/**
 * A file from this build's cache, or else from one of the site's other caches.
 * @param {string} path
 * @returns {Promise<Response | undefined>}
 */
async function cached(path) {
  const find = (/** @type {string} */ cacheName) =>
    caches.match(path, { cacheName, ignoreVary: true });
  const findElsewhere = async () =>
    (await Promise.all([OPTIONAL_CACHE, ...(await otherBuilds())].map(find))).find(Boolean);
  return (await find(CACHE)) ?? findElsewhere();
}

/** @returns {Promise<string[]>} The names of their caches. */
async function otherBuilds() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
}

/** Frees what only other builds use, unless one is on its way in or may still have a tab. */
async function dropOtherBuilds() {
  const names = await otherBuilds();
  const tabs = await worker.clients.matchAll({ type: "window" });
  const { installing, waiting } = worker.registration;
  if (installing || waiting || !tabs.every((tab) => ownTabs.has(tab.id))) return;
  await Promise.all(names.map((name) => caches.delete(name)));
  if (names.length === 0 || !(await caches.has(OPTIONAL_CACHE))) return;

  const cache = await caches.open(OPTIONAL_CACHE);
  const files = await cache.keys();
  const outdated = files.filter(({ url }) => !BUILD.optional.some((path) => url.endsWith(path)));
  await Promise.all(outdated.map((file) => cache.delete(file)));
}
