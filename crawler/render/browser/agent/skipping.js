// @ts-check
// Fires the page's timers early, in their order, so that a delay or an animation costs no time.
//
// The waiter calls `fireTimer` whenever the page is calm, and gives it a horizon: how far it may skip, counted from the first calm.
//
//   A timeout             is fired if it is due within the horizon.
//   An interval           likewise, while its ticks add text. After that it gets one last turn.
//   A frame               is left to the browser, until all else is done. Then `skipFrames` draws a few, far apart.
//   An animation of text  of any of these kinds goes on beyond the horizon, to its end or its next pause.

const LONGEST_ANIMATION = 10000; // beyond which one that never pauses is left as it is
const BATCH_TIME = 100; // real time, after which the waiter gets its turn

/** @type {number | undefined} */
let firstCalm;
let nextExtension = 0; // of the horizon, which begins at the next calm
let endOfExtension = 0;
let skippedInFrames = 0;
let animationBudget = 3000; // real time, as each frame may also draw something costly

/**
 * Fires the next timer that is worth it, and reports whether there was one.
 * @param {number} horizon
 * @returns {Promise<boolean>}
 */
async function fireTimer(horizon) {
  const end = endOfHorizon(horizon);
  const next = () => firstDue(timer => isWorthFiring(timer, horizon, end));
  let timer = next() ?? takeLastTurn(end);
  if (!timer) return false;
  if (!isStepOfAnimation(timer)) {
    await fireEarly(timer);
    return true;
  }
  // An animation has hundreds of steps, too many to ask the waiter about each.
  const began = realNow();
  while (timer && isStepOfAnimation(timer) && realNow() - began < BATCH_TIME) {
    await fireEarly(timer);
    timer = next();
  }
  animationBudget -= realNow() - began;
  return true;
}

/**
 * Takes the frames that have animated no text through the horizon in long steps, and reports whether there were any.
 * Libraries count the delay before an animation in frames, and some take a longer step for a stall and ignore it.
 * @param {number} horizon
 * @returns {Promise<boolean>}
 */
async function skipFrames(horizon) {
  const frames = [...timers.values()].filter(timer => timer.kind === 'frame' && !timer.chain.isAnimation());
  if (frames.length === 0 || skippedInFrames >= horizon || animationBudget <= 0 || destination) return false;
  const began = realNow();
  skippedInFrames += LONGEST_STEP;
  skipTo(pageNow() + LONGEST_STEP);
  for (const frame of frames) {
    if (!frame.isPending()) continue; // the browser has drawn it meanwhile, or the page has cancelled it
    frame.waited += LONGEST_STEP - FRAME;
    await fireEarly(frame);
  }
  animationBudget -= realNow() - began;
  return true;
}

/**
 * Lets timers be fired that are due within some time of the page's next calm, even if the horizon has passed.
 * @param {number} time
 */
function extendHorizon(time) {
  nextExtension = time;
}

/**
 * Returns the time on the page's clock up to which timers are fired.
 * @param {number} horizon
 */
function endOfHorizon(horizon) {
  firstCalm ??= pageNow();
  if (nextExtension > 0) endOfExtension = pageNow() + nextExtension;
  nextExtension = 0;
  return Math.max(firstCalm + horizon, endOfExtension);
}

/**
 * Reports whether to fire a timer early may bring the page's text nearer to its final form.
 * @param {Timer} timer
 * @param {number} horizon
 * @param {number} end of the horizon
 */
function isWorthFiring(timer, horizon, end) {
  const isInTime = timer.due < end;
  if (!animatesText(timer)) return isInTime && timer.kind !== 'frame' && !timer.isIdle();
  if (isInTime && isBesideAnimation(timer)) return true;
  const age = timer.nextWaited() - timer.chain.firstRewrite;
  if (isMidway(timer)) return age <= LONGEST_ANIMATION && animationBudget > 0;
  // Scrolling extends the horizon again and again, which must not keep an animation going.
  return isInTime && age <= horizon;
}

/**
 * Returns an idle interval that has not had its last turn. It may have been waiting
 * for what the other timers did, while to fire all its ticks could flood a server with polls.
 * @param {number} end of the horizon
 */
function takeLastTurn(end) {
  const timer = firstDue(({kind, due, hadLastTurn}) => kind === 'interval' && due < end && !hadLastTurn);
  if (timer) timer.hadLastTurn = true;
  return timer;
}

/**
 * Returns the timer that is due first, of those that pass a test. A page that is leaving has none.
 * @param {(timer: Timer) => boolean} passes
 */
function firstDue(passes) {
  if (destination) return undefined;
  let first;
  for (const timer of timers.values()) {
    if (timer.due < (first?.due ?? Infinity) && passes(timer)) first = timer;
  }
  return first;
}

/**
 * Puts the page's clocks ahead to a timer, fires it, and lets the page answer.
 * @param {Timer} timer
 */
async function fireEarly(timer) {
  if (timer.nextWaited() >= READING_TIME) noteWhatIsShown();
  skipTo(timer.due);
  try {
    timer.tick();
  } catch (error) {
    reportError(error);
  }
  await nextTask();
}
