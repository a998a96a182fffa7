// @ts-check
// Tells which timers animate text, as those of a counter, a typed headline or a clock do.

const LONGEST_STEP = 250; // of an animation; a longer delay is a pause
const LONGEST_LULL = 1000; // after which an animation that has rewritten no text is over

/** What a timer, and all the timers that follow from it, have done to the page's text. Its times are a Timer's `waited`. */
class Chain {
  rewrites = 0; // the ticks that have rewritten text
  firstRewrite = 0;
  lastRewrite = 0;
  isErasing = false; // the last rewrite cut off the end of a text

  /** @param {number} waited @param {boolean} isErasing */
  noteRewrite(waited, isErasing) {
    const isFirst = this.rewrites === 0;
    if (isFirst) this.firstRewrite = waited;
    if (isFirst || waited > this.lastRewrite) this.rewrites++;
    this.lastRewrite = waited;
    this.isErasing = isErasing;
  }

  isAnimation() {
    return this.rewrites > 1;
  }
}

/**
 * Ascribes to the running timer the text that some changes have rewritten.
 * @param {MutationRecord[]} records
 */
function noteRewrites(records) {
  if (!running) return;
  for (const {target, oldValue, removedNodes, addedNodes} of records) {
    const before = oldValue ?? removedNodes[0]?.textContent ?? '';
    const writesText = before !== '' || oldValue !== null || addedNodes[0]?.nodeName === '#text';
    if (!writesText || document.head?.contains(target)) continue;
    const now = target.textContent ?? '';
    const isErasing = now.length < before.length && before.startsWith(now);
    running.chain.noteRewrite(running.waited, isErasing);
    return;
  }
}

/**
 * Reports whether a timer belongs to an animation that is not over.
 * @param {Timer} timer
 */
function animatesText({chain, waited}) {
  return chain.isAnimation() && waited - chain.lastRewrite <= LONGEST_LULL;
}

/** @param {Timer} timer */
function isStepOfAnimation(timer) {
  return animatesText(timer) && timer.delay <= LONGEST_STEP;
}

/**
 * Reports whether an animation's text is unfinished until this timer has fired. It is whole only in a pause, and not in one after erasing.
 * @param {Timer} timer
 */
function isMidway(timer) {
  const isBetweenTexts = timer.chain.isErasing && timer.delay < READING_TIME;
  return isStepOfAnimation(timer) || isBetweenTexts;
}

/**
 * Reports whether the animation goes on without a timeout of its chain. That may then be for anything
 * else, as an answer to a request that arrives just after a tick cannot be told from the tick.
 * @param {Timer} timer
 */
function isBesideAnimation(timer) {
  return timer.kind === 'timeout' && [...timers.values()].some(other => other !== timer && other.chain === timer.chain);
}
