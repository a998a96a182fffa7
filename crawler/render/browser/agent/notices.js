// @ts-check
// Keeps the notices that a page takes away after a while.
// A visitor has read them, but timers that are fired early leave no time for that.

const READING_TIME = 2000; // milliseconds; what goes sooner is a splash screen or a step on the way

/** @typedef {{parent: Node, siblings: Node[], children: Node[], look: Look | undefined}} Showing */

/** @type {Map<Node, Showing> | undefined} what showed text before a long wait was skipped */
let shownBefore;
/** @type {Map<Node, Showing>} those that went before the page was scrolled, with their parts */
let earlierNotices = new Map();

function noteWhatIsShown() {
  if (shownBefore) return;
  shownBefore = new Map();
  for (const node of nodesShowingText()) {
    const parent = node.parentNode ?? document;
    const siblings = shownBefore.get(parent)?.children ?? [];
    shownBefore.set(node, {parent, siblings, children: [...node.childNodes], look: node instanceof HTMLElement ? lookOf(node) : undefined});
  }
}

function allNotices() {
  return shownBefore ? new Map([...earlierNotices, ...withdrawnNodes(shownBefore)]) : earlierNotices;
}

/** Takes nothing that goes from now on for a notice, unless another long wait is skipped. */
function closeNotices() {
  earlierNotices = allNotices();
  shownBefore = undefined;
}

/** Returns the texts that are shown and the elements around them, each element before what is in it. */
function nodesShowingText() {
  /** @type {Set<Node>} */
  const nodes = new Set();
  /** @param {Node | null} node */
  const add = node => {
    if (!node?.parentNode || nodes.has(node)) return;
    add(node.parentNode);
    nodes.add(node);
  };
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (text.nodeValue?.trim() && text.parentElement && isShown(text.parentElement)) add(text);
  }
  return nodes;
}

/**
 * Returns the nodes that no longer show their text and have given way to nothing, with what was in them.
 * @param {Map<Node, Showing>} before
 */
function withdrawnNodes(before) {
  const now = nodesShowingText();
  // New text refills the elements around it. A clock's new digits, which come in no new element, refill only their own.
  const added = [...now].filter(node => !before.has(node));
  /** @type {Set<Node | null>} */
  const refilled = new Set(added.flatMap(node => node instanceof HTMLElement ? elementsAround(node) : [node.parentElement]));
  /** @type {Map<Node, Showing>} */
  const withdrawn = new Map();
  for (const [node, showing] of before) {
    const leftAGap = !now.has(node) && now.has(showing.parent) && !refilled.has(showing.parent);
    const isNotice = leftAGap && node instanceof HTMLElement && !isSignOfLoading(node);
    const isPartOfNotice = withdrawn.has(showing.parent) && !now.has(node);
    if (isNotice || isPartOfNotice) withdrawn.set(node, showing);
  }
  return withdrawn;
}

/** @param {Element} element */
function isSignOfLoading(element) {
  const text = element.textContent?.trim() ?? '';
  const trailsOff = text.length < SENTENCE && /(…|\.\.\.)$/.test(text); // "Please wait…", in any language
  return trailsOff || LOADING_TEXT.test(text) || element.matches(LOADING_SIGNS) || !!element.querySelector(LOADING_SIGNS);
}

/**
 * Calls `write` while the notices that the page has removed or hidden are back.
 * @param {() => string} write
 */
function withNotices(write) {
  /** @type {(() => void)[]} */
  const undo = [];
  /** @param {Node} node @param {Node} parent @param {Node[]} siblings as they were */
  const putBack = (node, parent, siblings) => {
    if (node.parentNode) return;
    const next = siblings.slice(siblings.indexOf(node)).find(sibling => sibling.parentNode === parent);
    parent.insertBefore(node, next ?? null);
    undo.push(() => parent.removeChild(node));
  };
  for (const [node, {parent, siblings, children, look}] of allNotices()) {
    putBack(node, parent, siblings);
    for (const child of children) putBack(child, node, children); // also the spaces and line breaks between its texts
    if (node instanceof HTMLElement && look) {
      const presentLook = lookOf(node);
      setLook(node, look);
      undo.push(() => setLook(node, presentLook));
    }
  }
  const written = write();
  for (const restore of undo) restore();
  return written;
}
