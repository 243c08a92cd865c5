// Runs before Coppice's own scripts, and times the page from inside it.

/** When each stage of the reading was first seen. @type {Record<string, number>} */
const marks = {};
/** By the browser's account, from each input to the frame on screen. @type {Map<number, number>} */
const presented = new Map();
/** @type {{ input: number, painted: number }[]} */
const waits = [];
let lastInput = 0;
let longestTask = 0;

const find = (/** @type {string} */ selector) => document.querySelector(selector);
const SHEET = '[role=listbox][aria-label="Group"]';
const GROUP = `${SHEET} [role=option]`;
const tiles = () => [...document.querySelectorAll(GROUP)].map((tile) => tile.ariaLabel);

/** Whether there are such elements, and all their pictures have loaded. */
const shows = (/** @type {string} */ selector) => {
  const pictures = [...document.querySelectorAll(selector)].map((at) => at.querySelector("img"));
  return pictures.length > 0 && pictures.every((image) => image?.complete && image.naturalWidth);
};

/**
 * Ends after the first frame in which `condition` holds, and keeps the time since the last input.
 * @param {() => unknown} condition
 */
const painted = async (condition) => {
  do await new Promise(requestAnimationFrame);
  while (!condition());
  await new Promise((resolve) => setTimeout(resolve));
  waits.push({ input: lastInput, painted: performance.now() });
};

/** The milliseconds of each wait since the last call. */
const takeWaits = async () => {
  // The browser's account comes a few frames late.
  await new Promise((resolve) => setTimeout(resolve, 200));
  return waits
    .splice(0)
    .map((wait) => Math.max(wait.painted - wait.input, presented.get(wait.input) ?? 0));
};

const takeLongestTask = () => {
  const longest = longestTask;
  longestTask = 0;
  return longest;
};

for (const kind of ["keydown", "click", "drop"]) {
  addEventListener(kind, (event) => (lastInput = event.timeStamp), { capture: true });
}
addEventListener("drop", (event) => (marks.drop ??= event.timeStamp), { capture: true });

new PerformanceObserver((list) => {
  longestTask = Math.max(longestTask, ...list.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" });
const everySlowEvent = { type: "event", durationThreshold: 16 };
new PerformanceObserver((list) => {
  for (const { startTime, duration } of list.getEntries()) presented.set(startTime, duration);
}).observe(everySlowEvent);

new MutationObserver(() => {
  const stage = find('[role=progressbar][aria-label="Reading images"]')?.ariaValueText;
  if (stage?.startsWith("Read ")) marks.listed ??= performance.now();
  if (stage?.startsWith("Grouping")) marks.read ??= performance.now();
  if (!stage && marks.listed) marks.grouped ??= performance.now();
  if (find(GROUP)) marks.firstGroup ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] });

/** Whether a group is on screen, and is not `last`. */
const showsGroup = (/** @type {string[]} */ last = []) =>
  shows(GROUP) && String(tiles()) !== String(last);

/** A group takes no answer in its first moments on screen. */
const takesAnswer = () => showsGroup() && find(SHEET)?.ariaBusy !== "true";

const forgetMarks = () => Object.keys(marks).forEach((stage) => delete marks[stage]);

const sinceDrop = () =>
  Object.fromEntries(Object.entries(marks).map(([stage, time]) => [stage, time - marks.drop]));

/** Marks the first enabled control whose text starts with `name`, for the driver to find. */
const mark = (/** @type {string} */ name) => {
  find("[data-marked]")?.removeAttribute("data-marked");
  const controls = [...document.querySelectorAll("nav a, label, button:enabled")];
  const named = controls.find((control) => control.textContent?.trim().startsWith(name));
  return named?.toggleAttribute("data-marked");
};

const looking = { find, mark, tiles, shows, showsGroup, takesAnswer };
const timing = { marks, forgetMarks, sinceDrop, painted, takeWaits, takeLongestTask };
Object.assign(window, { watch: { ...looking, ...timing } });
