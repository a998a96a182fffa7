// @ts-check
// Tells the content filter, which reads only markup, what the style sheets hide or strike out.
// Hidden text that a click may unfold is left as it is, since to lose it is the worse mistake.

const SENTENCE = 60; // characters; a label such as "Sold out" has fewer
const MAX_BAR = 300; // characters in a row of tabs, or in a question
const CONTROLS = 'button:not([type=submit]), summary, label[for], a[href^="#"], a[href^="javascript:"], [role=tab], [role=button], [aria-expanded]';
const PANEL_NAME = /(^|[^a-z])(tabs?|slides?|carousel|accordion|answer|collapse)([^a-z]|$)/i;
const REFERENCES = ['aria-controls', 'data-bs-target', 'data-target', 'data-tab', 'href'];

/** @type {Map<Element, Element[]>} for one search, or each hidden row of a list would look through all the others */
const knownControls = new Map();

/**
 * Calls `write` while the elements below some roots have such styles in their attributes.
 * @template T
 * @param {ParentNode[]} roots
 * @param {() => T} write
 * @returns {T}
 */
function withStylesInMarkup(roots, write) {
  /** @type {[HTMLElement, string, string][]} */
  const found = [];
  /** @type {Set<string> | undefined} */
  let targets;
  /** @param {Element} element */
  const isTarget = element => !!element.id && (targets ??= targetsOfControls()).has(element.id);
  /** @param {ParentNode} parent */
  const search = parent => {
    for (const element of parent.children) {
      if (!(element instanceof HTMLElement) || element.matches('head, script, style, template, select, datalist, rp')) continue;
      const style = getComputedStyle(element);
      if (hidesText(element, style) && !isTarget(element) && !mayUnfold(element)) {
        found.push([element, 'display', 'none']);
      } else if (style.textDecorationLine.includes('line-through') && !element.matches('del, s, strike')) {
        found.push([element, 'text-decoration', 'line-through']);
      }
      search(element);
    }
  };
  roots.forEach(search);
  knownControls.clear();

  const undo = found.map(([element, property, value]) => {
    const own = element.hasAttribute('style') ? element.style.cssText : undefined;
    element.style.setProperty(property, value);
    return () => own === undefined ? element.attributes.removeNamedItem('style') : element.style.cssText = own;
  });
  const written = write();
  for (const restore of undo) restore();
  return written;
}

/**
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
function hidesText(element, style) {
  if (style.display !== 'none' && style.visibility === 'visible') return false;
  const markupTells = element.hidden || element.style.display === 'none';
  const length = lengthOfText(element);
  if (markupTells || length === 0 || element.querySelector('math')) return false;
  if (style.display === 'none') return true;
  // A section is often invisible only until its animation begins.
  return length < SENTENCE && element.children.length === 0 && !!element.parentElement && isShown(element.parentElement);
}

/** @param {Element} element */
function lengthOfText(element) {
  return element.textContent?.replace(/\s+/g, ' ').trim().length ?? 0;
}

/** Returns the ids that tabs and buttons name. */
function targetsOfControls() {
  const values = queryAll(REFERENCES.map(name => `[${name}]`).join()).flatMap(control => REFERENCES.map(name => control.getAttribute(name) ?? ''));
  return new Set(values.flatMap(value => value.replace('#', '').split(' ')));
}

/**
 * Reports whether a hidden element stands where a tab's panel, an answer or the rest of a text does.
 * @param {HTMLElement} element
 */
function mayUnfold(element) {
  const isBlock = element.matches('div, p, section, dd, pre, ul, ol, table, blockquote, figure');
  const isNamedPanel = (isBlock || element.matches('li')) && PANEL_NAME.test(element.className);
  if (isNamedPanel || element.matches('[role=tabpanel]')) return true;
  const previous = element.previousElementSibling;
  const isBeforeControl = () => barBeside(element, 'nextElementSibling').length > 0;
  if (lengthOfText(element) >= SENTENCE) {
    return !!previous?.matches('h2, h3, h4, h5, h6, dt') || barBeside(element, 'previousElementSibling').length > 0 || isBeforeControl();
  }
  // A brief text needs a surer sign, as a shop's labels stand beside buttons too.
  if (element.matches('li, tr')) return isBeforeControl();
  if (!isBlock) return false;
  const isAnswer = !!previous && isControl(previous) && previous.matches('[aria-expanded], :not(a, button)');
  return isAnswer || hasOneTabForEachPanel(element);
}

/** @param {Element} panel */
function hasOneTabForEachPanel(panel) {
  const tabs = barBeside(panel, 'previousElementSibling');
  if (tabs.length < 2) return false;
  const panels = [...panel.parentElement?.children ?? []].filter(peer => peer.localName === panel.localName && !peer.contains(tabs[0]));
  return tabs.length === panels.length;
}

/**
 * Returns the controls on one side of an element, beyond any others of its kind.
 * @param {Element} element
 * @param {'previousElementSibling' | 'nextElementSibling'} side
 * @param {number} [wrappers] how many may be around it
 * @returns {Element[]}
 */
function barBeside(element, side, wrappers = 2) {
  const MAX_PEERS = 100;
  let other = element[side];
  for (let passed = 0; other && passed < MAX_PEERS; passed++, other = other[side]) {
    const controls = knownControls.get(other) ?? controlsIn(other);
    knownControls.set(other, controls);
    if (controls.length > 0) {
      // Tabs may stand directly beside their panels.
      const bar = [...controls];
      for (other = other[side]; other && isControl(other); other = other[side]) bar.push(other);
      return bar;
    }
    if (other.localName !== element.localName && lengthOfText(other) > 0) return [];
  }
  const parent = element.parentElement;
  const isWrapper = wrappers > 0 && !parent?.matches('body, main, article');
  return parent && isWrapper ? barBeside(parent, side, wrappers - 1) : [];
}

/**
 * Returns the outermost controls of an element that has little text.
 * @param {Element} element
 * @returns {Element[]}
 */
function controlsIn(element) {
  if (lengthOfText(element) > MAX_BAR || !isShown(element)) return [];
  const inner = [...element.children].flatMap(controlsIn);
  const handlesItsChildren = inner.length > 1 && getComputedStyle(element).cursor !== 'pointer' && !element.matches(CONTROLS);
  return isControl(element) && !handlesItsChildren ? [element] : inner;
}

/** @param {Element} element */
function isControl(element) {
  if (element.matches(CONTROLS)) return true;
  const isClicked = hearsClicks.has(element) || (element instanceof HTMLElement && !!element.onclick);
  return !element.closest('a[href]') && (isClicked || getComputedStyle(element).cursor === 'pointer');
}
