// @ts-check
// Watches the page for changes, to tell when it is calm.
// Owns `shadowRoots`, to which snapshot.js adds those that the parser made, and `scriptError`.

const LONGEST_FRAME = 500; // none is drawn while a style sheet is awaited
const MAX_CHANGES = 3; // a node that changes more often is a clock or an animation
const EVERYTHING = {subtree: true, childList: true, characterDataOldValue: true, attributes: true};
/** @type {WeakMap<Node, {count: number, longest: number}>} */
const changes = new WeakMap();
/** @type {Set<ShadowRoot>} */
const shadowRoots = new Set();
let lastChange = realNow();

const observer = new MutationObserver(records => {
  noteRewrites(records);
  const parsing = document.readyState === 'loading';
  for (const node of new Set(records.map(record => record.target))) {
    const seen = changes.get(node) ?? {count: 0, longest: 0};
    changes.set(node, seen);
    if (parsing || ++seen.count <= MAX_CHANGES || hasGrown(node, seen)) lastChange = realNow();
  }
});
observer.observe(document, EVERYTHING);

/**
 * Tells a list that is filled piece by piece from a clock.
 * @param {Node} node
 * @param {{longest: number}} seen
 */
function hasGrown(node, seen) {
  const before = seen.longest;
  seen.longest = Math.max(before, node.textContent?.length ?? 0);
  return seen.longest > before;
}

const textLength = () => document.body?.textContent?.length ?? 0;

const {attachShadow} = Element.prototype;
/** @param {ShadowRootInit} init */
Element.prototype.attachShadow = function (init) {
  const root = attachShadow.call(this, init);
  shadowRoots.add(root);
  observer.observe(root, EVERYTHING);
  return root;
};

let scriptError = '';
addEventListener('error', event => { scriptError ||= event.message ?? ''; });
addEventListener('unhandledrejection', event => { scriptError ||= String(event.reason); });

/**
 * Reports on the page once it has drawn a frame and has nothing left to do.
 * @param {string} selector
 */
async function probe(selector) {
  const idle = await new Promise(resolve => {
    realRequestAnimationFrame(() => requestIdleCallback(() => resolve(true)));
    realSetTimeout(() => resolve(false), LONGEST_FRAME);
  });
  return {
    loaded: idle && document.readyState === 'complete',
    stillFor: realNow() - lastChange,
    textLength: textLength(),
    matched: !selector || queryAll(selector).length > 0,
    destination,
  };
}

/** @param {string} selector */
function queryAll(selector) {
  return [document, ...shadowRoots].flatMap(root => [...root.querySelectorAll(selector)]).filter(element => element.isConnected);
}

/** @param {Element} element */
function isShown(element) {
  return element.checkVisibility({visibilityProperty: true});
}
