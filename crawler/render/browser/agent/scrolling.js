// @ts-check
// Scrolls through the page and its boxes, so that what comes with scrolling is there.
// Owns `scrollers` and `isScrolling`, which other files only read.

const SCREEN_HEIGHT = 800; // of an ordinary window; the browser's is far taller
const ENDLESS = 24000; // pixels that a page may grow by before it is left
const MAX_SCROLLERS = 20;

/** The page, or a box in it, in which scrolling may bring more. */
class Scroller {
  /** @param {Element} element */
  constructor(element) {
    this.element = element;
    this.isPage = element === document.scrollingElement;
    this.limit = element.scrollHeight + ENDLESS;
    this.reached = -1; // the position before the last step
    this.sizeAtEnd = ''; // when it was last told that it is at its end
    this.rows = new RecycledRows(this);
  }

  size() {
    return `${this.element.scrollHeight} ${this.element.getElementsByTagName('*').length}`;
  }

  hasRest() {
    const {scrollTop, clientHeight, scrollHeight} = this.element;
    return scrollTop + clientHeight < scrollHeight - 1;
  }

  isBeyondLimit() {
    // A list that recycles its rows has only guessed at its height.
    return this.element.scrollTop >= (this.rows.list ? 2 * this.limit : this.limit);
  }

  hasWork() {
    return this.element.isConnected && !this.isBeyondLimit() && this.size() !== this.sizeAtEnd;
  }

  /** @param {number} top */
  goBackTo(top) {
    this.reached = -1;
    this.element.scrollTo({top, behavior: 'instant'});
  }

  step() {
    const {scrollTop, clientHeight} = this.element;
    const stride = 0.9 * clientHeight;
    if (this.rows.confirm()) return this.goBackTo(0); // its first rows are gone by now
    if (this.rows.findSuspect()) return this.goBackTo(scrollTop - stride); // to watch that step again
    this.rows.watchSuspect();
    this.rows.collect();
    if (this.hasRest() && scrollTop !== this.reached) {
      this.reached = scrollTop;
      this.element.scrollTo({top: scrollTop + stride, behavior: 'instant'});
      return;
    }
    // A script that was busy at the last event, or whose page is too short to scroll, needs another.
    [this.sizeAtEnd, this.reached] = [this.size(), -1];
    (this.isPage ? document : this.element).dispatchEvent(new Event('scroll', {bubbles: this.isPage}));
  }
}

/** @type {Map<Element, Scroller>} */
const scrollers = new Map();
let isScrolling = false;

function findScrollers() {
  /** @type {Set<EventTarget>} */
  const holders = holdersOfFarTargets();
  /** @param {EventTarget & {onscroll?: unknown}} target */
  const isWatched = target => hearsScrolling.has(target) || !!target.onscroll || holders.has(target);
  const page = document.scrollingElement;
  if (page && !scrollers.has(page) && [window, document, page].some(isWatched)) {
    // With this room below it, the page scrolls as far as it would on a screen.
    const room = new CSSStyleSheet();
    room.replaceSync(`html::after { content: ''; display: block; height: calc(100vh - ${SCREEN_HEIGHT}px) }`);
    document.adoptedStyleSheets.push(room);
    scrollers.set(page, new Scroller(page));
  }
  for (const box of queryAll('*').filter(isWatched)) {
    const scrolls = box.clientHeight > 0 && ['auto', 'scroll'].includes(getComputedStyle(box).overflowY);
    if (scrolls && !scrollers.has(box) && scrollers.size < MAX_SCROLLERS) scrollers.set(box, new Scroller(box));
  }
}

/**
 * Scrolls one step, and lets the page answer it. Reports false if nothing was left to scroll.
 * @returns {Promise<boolean>}
 */
async function scrollOn() {
  const DEBOUNCE = 1000; // the longest wait for the scrolling to end
  const MAX_TIMERS = 5;
  const next = () => [...scrollers.values()].find(scroller => scroller.hasWork());
  if (!next()) findScrollers();
  const scroller = next();
  const step = scroller ? () => scroller.step() : stepForPushedTargets();
  if (!step || destination) return false;

  const began = pageNow();
  /** @param {Timer} timer */
  const awaitsEndOfScrolling = timer => timer.setAt >= began && timer.due < began + DEBOUNCE && timer.kind !== 'frame' && !timer.isIdle();
  closeNotices(); // what scrolling takes away is a placeholder or a hint
  isScrolling = true;
  step();
  await nextFrame();
  if (!scroller) await nextFrame(); // observers are told after a frame
  for (let fired = 0; fired < MAX_TIMERS; fired++) {
    const timer = firstDue(awaitsEndOfScrolling);
    if (!timer) break;
    await fireEarly(timer);
    await nextFrame();
  }
  extendHorizon(DEBOUNCE); // what the step has asked for may be shown with a delay
  isScrolling = false;
  return true;
}

/** Waits for a frame, in which a scroll event is sent, and for the task after it. */
async function nextFrame() {
  await new Promise(resolve => {
    realRequestAnimationFrame(resolve);
    realSetTimeout(resolve, LONGEST_FRAME);
  });
  await nextTask();
}

/** Reports whether a list or a growing page has more than was scrolled through. */
function hasUnreadRest() {
  return hasPushedTargets || [...scrollers.values()].some(scroller => {
    const isUnfinished = scroller.isBeyondLimit() || (scroller.rows.list && scroller.hasWork());
    return isUnfinished && scroller.hasRest();
  });
}
