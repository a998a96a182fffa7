// @ts-check
// Fires timers early, so that a delay costs no time.

/** @type {Map<number, {due: number, fire: () => void, isIdle: () => boolean}>} */
const timers = new Map();
let lastTimerID = 0;
let skipped = 0; // the page's clocks are ahead by this much, or it would notice that a timer is early
const pageNow = () => realNow() + skipped;
const dateNow = Date.now;
Date.now = () => dateNow() + Math.ceil(skipped);
performance.now = pageNow;

/**
 * Wraps setTimeout or setInterval. An interval is fired early only for as long as its ticks add text.
 * @param {Function} schedule
 * @returns {any}
 */
const tracked = schedule => (/** @type {unknown} */ handler, delay = 0, /** @type {unknown[]} */ ...args) => {
  if (typeof handler !== 'function') return schedule(handler, delay);
  const nextDue = () => pageNow() + (Number(delay) || 0);
  let textBefore = -1; // the length of the page's text before the last tick
  const run = () => {
    if (schedule === setTimeout || timer.isIdle()) timers.delete(id);
    if (timers.has(id)) [timer.due, textBefore] = [nextDue(), textLength()];
    handler.apply(window, args);
  };
  const id = schedule(run, delay);
  const timer = {
    due: nextDue(),
    fire() {
      if (schedule === setTimeout) clearTimeout(id);
      run();
    },
    isIdle: () => textBefore >= 0 && textLength() <= textBefore,
  };
  timers.set(id, timer);
  lastTimerID = id;
  return id;
};
window.setTimeout = tracked(setTimeout);
window.setInterval = tracked(setInterval);
window.clearTimeout = window.clearInterval = id => {
  timers.delete(Number(id));
  clearTimeout(id);
};

/** @type {number | undefined} */
let firstCalm;

/**
 * Fires the next timer if it is due within `horizon` milliseconds of the page's first calm.
 * @param {number} horizon
 * @returns {Promise<boolean>}
 */
function fireTimer(horizon) {
  firstCalm ??= pageNow();
  return fireNextTimer(firstCalm + horizon, 0);
}

/**
 * Fires the first timer that is due before a time, of those whose id is above another's.
 * @param {number} before
 * @param {number} aboveID
 * @returns {Promise<boolean>}
 */
async function fireNextTimer(before, aboveID) {
  let next;
  for (const [id, timer] of timers) {
    const isEarlier = timer.due < (next?.due ?? before);
    if (id > aboveID && isEarlier && !timer.isIdle()) next = timer;
  }
  if (!next || destination) return false;
  skipped += Math.max(next.due - pageNow(), 0);
  try {
    next.fire();
  } catch (error) {
    reportError(error);
  }
  await nextTask();
  return true;
}

/**
 * Frameworks act in a task of their own, which comes before this one.
 * @returns {Promise<unknown>}
 */
function nextTask() {
  return new Promise(resolve => {
    const {port1, port2} = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}
