// @ts-check
// Keeps track of the page's timeouts, intervals and requests for animation frames, which all count as timers.
// Each runs by itself when it is due, unless skipping.js fires it before that.
// Owns `timers` and `running`, which other files only read.

const FRAME = 16; // the delay of an animation frame

/** @typedef {'timeout' | 'interval' | 'frame'} TimerKind */

/** @type {Map<string, Timer>} those that are yet to fire, by their key */
const timers = new Map();
/** @type {Timer | undefined} the one that the page is answering, until the task after it */
let running;

class Timer {
  /**
   * @param {TimerKind} kind
   * @param {() => void} handler
   * @param {number} delay
   */
  constructor(kind, handler, delay) {
    this.kind = kind;
    this.handler = handler;
    this.delay = Math.max(delay || 0, 1);
    this.setAt = pageNow();
    this.due = this.setAt + this.delay;

    // A timer that is set in answer to another continues that one's chain.
    /** @type {Chain} */
    this.chain = running?.chain ?? new Chain();
    /** @type {number} the sum of the chain's delays up to this timer's last tick, or to when it was set */
    this.waited = running?.waited ?? 0;

    // These serve only an interval.
    this.textBefore = -1; // the length of the page's text before its last tick
    this.wasIdle = false;
    this.hadLastTurn = false;

    const tick = () => this.tick();
    if (kind === 'frame') this.id = realRequestAnimationFrame(tick);
    else if (kind === 'interval') this.id = realSetInterval(tick, delay);
    else this.id = realSetTimeout(tick, delay);
    timers.set(keyOf(kind, this.id), this);
  }

  /** Returns what `waited` will be at its next tick. Unlike the clock, that is the same at each visit. */
  nextWaited() {
    return this.waited + this.delay;
  }

  isPending() {
    return timers.has(keyOf(this.kind, this.id));
  }

  /** Reports whether an interval has had a tick that added no text. */
  isIdle() {
    if (this.wasIdle) return true;
    const hasTicked = this.textBefore >= 0;
    return hasTicked && textLength() <= this.textBefore;
  }

  tick() {
    this.waited = this.nextWaited();
    if (this.kind === 'interval') {
      this.due = pageNow() + this.delay;
      this.wasIdle = this.isIdle();
      if (!this.wasIdle) this.textBefore = textLength();
    } else {
      cancelTimer(this.kind, this.id);
    }
    running = this;
    try {
      this.handler();
    } finally {
      nextTask().then(() => { if (running === this) running = undefined; });
    }
  }
}

/**
 * Frames have ids of their own, while timeouts and intervals share theirs.
 * @param {TimerKind} kind
 * @param {unknown} id
 */
function keyOf(kind, id) {
  return kind === 'frame' ? `frame ${id}` : String(id);
}

/** @param {TimerKind} kind @param {number | undefined} id */
function cancelTimer(kind, id) {
  timers.delete(keyOf(kind, id));
  if (kind === 'frame') realCancelAnimationFrame(id ?? 0);
  else realClearTimeout(id);
}

/**
 * Returns the page's setTimeout or setInterval.
 * @param {'timeout' | 'interval'} kind
 * @param {Function} real which gets a handler that is a string of code
 * @returns {any}
 */
const tracked = (kind, real) => (/** @type {unknown} */ handler, delay = 0, /** @type {unknown[]} */ ...args) => {
  if (typeof handler !== 'function') return real(handler, delay);
  return new Timer(kind, () => handler.apply(window, args), Number(delay)).id;
};
window.setTimeout = tracked('timeout', realSetTimeout);
window.setInterval = tracked('interval', realSetInterval);
window.clearTimeout = window.clearInterval = id => cancelTimer('timeout', id);
window.requestAnimationFrame = handler => new Timer('frame', () => handler(pageNow()), FRAME).id;
window.cancelAnimationFrame = id => cancelTimer('frame', id);

const taskChannel = new MessageChannel();
/** @type {((value?: unknown) => void)[]} */
const awaitingTask = [];
taskChannel.port1.onmessage = () => awaitingTask.shift()?.();

/**
 * Frameworks act in a task of their own, which comes before this one.
 * @returns {Promise<unknown>}
 */
function nextTask() {
  return new Promise(resolve => {
    awaitingTask.push(resolve);
    taskChannel.port2.postMessage(0);
  });
}
