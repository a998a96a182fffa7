// @ts-check
// Tells the content filter, which reads only markup, what the style sheets hide, show or strike out.
// Hidden text that a click may unfold is left as it is, since to lose it is the worse mistake.

const SENTENCE = 60; // characters; a label such as "Sold out" has fewer
const MAX_BAR = 300; // characters in a row of tabs, or in a question
const MAX_PEERS = 100; // siblings that are looked at
const CONTROLS = 'button:not([type=submit]), summary, label[for], a[href^="#"], a[href^="javascript:"], [role=tab], [role=button], [aria-expanded]';
const PANEL_NAME = /(^|[^a-z])(tabs?|slides?|carousel|accordion|answer|collapse|collapsible|spoiler)([^a-z]|$)/i;
const REFERENCES = ['aria-controls', 'data-bs-target', 'data-target', 'data-tab', 'href'];
const escapeName = CSS.escape;

/** @type {Map<Element, Element[]>} for one search, or each hidden row of a list would look through all the others */
const knownControls = new Map();
/** @type {Map<Element, Element[]>} the shown children of an element, likewise */
const knownShown = new Map();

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
  /** @type {HTMLElement[]} */
  const shownAnyway = [];
  /** @type {Set<string> | undefined} */
  let targets;
  /** @param {Element} element */
  const isTarget = element => !!element.id && (targets ??= targetsOfControls()).has(element.id);
  /** @param {ParentNode} parent */
  const search = parent => {
    for (const element of parent.children) {
      if (!(element instanceof HTMLElement) || element.matches('head, script, style, template, select, datalist, rp')) continue;
      const style = getComputedStyle(element);
      if (isShownDespiteMarkup(element, style)) shownAnyway.push(element);
      // The cells of a column all go or all stay, or values would move to another column.
      const isHidden = isInColumn(element) ? style.display === 'none' : hidesText(element, style) && !mayUnfold(element);
      if (isHidden && !isTarget(element)) {
        found.push([element, 'display', 'none']);
      } else if (style.textDecorationLine.includes('line-through') && !element.matches('del, s, strike')) {
        found.push([element, 'text-decoration', 'line-through']);
      }
      search(element);
    }
  };
  roots.forEach(search);
  knownControls.clear();
  knownShown.clear();

  const earlier = [...shownAnyway, ...found.map(([element]) => element)].map(element => ({element, look: lookOf(element)}));
  for (const element of shownAnyway) {
    element.hidden = false;
    element.style.removeProperty('display');
  }
  for (const [element, property, value] of found) element.style.setProperty(property, value);
  const written = write();
  for (const {element, look} of earlier) setLook(element, look);
  return written;
}

/** @typedef {(string | null)[]} Look an element's values of LOOK_ATTRIBUTES */
const LOOK_ATTRIBUTES = ['style', 'class', 'hidden', 'aria-hidden'];

/**
 * @param {Element} element
 * @returns {Look}
 */
function lookOf(element) {
  return LOOK_ATTRIBUTES.map(name => element.getAttribute(name));
}

/**
 * @param {HTMLElement} element
 * @param {Look} look
 */
function setLook(element, look) {
  LOOK_ATTRIBUTES.forEach((name, i) => {
    const value = look[i];
    if (value === element.getAttribute(name)) return;
    if (value === null) element.removeAttribute(name);
    else if (name === 'style') element.style.cssText = value; // a Content-Security-Policy may refuse the attribute
    else element.setAttribute(name, value);
  });
}

/** @param {HTMLElement} element */
function isHiddenByMarkup(element) {
  return !!element.hidden || element.style.display === 'none';
}

/**
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
function isShownDespiteMarkup(element, style) {
  return isHiddenByMarkup(element) && style.display !== 'none' && style.visibility === 'visible' && style.contentVisibility !== 'hidden';
}

/** @param {Element} element */
function isInColumn(element) {
  return element.matches('td:not(:only-child), th:not(:only-child)');
}

/**
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
function hidesText(element, style) {
  if (style.display !== 'none' && style.visibility === 'visible') return false;
  const length = lengthOfText(element);
  if (isHiddenByMarkup(element) || length === 0 || element.querySelector('math')) return false;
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
    const isAfterControl = () => barBeside(element, 'previousElementSibling').length > 0;
    return !!previous?.matches('h2, h3, h4, h5, h6, dt') || isAfterControl() || isBeforeControl() || hasShownTwin(element);
  }
  // A brief text needs a surer sign, as a shop's labels stand beside buttons too.
  if (element.matches('li, tr')) return isBeforeControl();
  if (!isBlock) return false;
  return (!!previous && isQuestion(previous)) || isOneOfSeveralAnswers(element) || hasOneTabForEachPanel(element);
}

/**
 * Reports whether an element is a control that unfolds. A plain link or button may as well buy, send or copy.
 * @param {Element} element
 */
function isQuestion(element) {
  return isControl(element) && (element.matches('[aria-expanded], :not(a, button)') || PANEL_NAME.test(element.className));
}

/**
 * Reports whether a block follows a control, and a like pair with other words stands next to them.
 * The buttons and labels of a shop's products repeat too, but with the same words.
 * @param {Element} answer
 */
function isOneOfSeveralAnswers(answer) {
  const question = answer.previousElementSibling;
  if (!question || controlsOf(question).length !== 1) return false;
  const pair = `${escapeName(question.localName)} + ${answer.localName}`;
  const item = answer.parentElement?.matches(':only-child') ? answer.parentElement.parentElement : answer.parentElement;
  const inNextItems = [item?.previousElementSibling, item?.nextElementSibling].map(other => other?.querySelector(pair));
  const others = [question.previousElementSibling, answer.nextElementSibling?.nextElementSibling, ...inNextItems];
  return others.some(other => {
    if (!other?.matches(pair)) return false;
    const otherQuestion = other.previousElementSibling;
    if (!otherQuestion || controlsOf(otherQuestion).length !== 1) return false;
    return otherQuestion.textContent !== question.textContent && other.textContent !== answer.textContent;
  });
}

/**
 * Reports whether a sibling is shown that differs only by a class such as "active" or "hidden", and in
 * its text. They are then panels, wherever the control may be that switches between them.
 * @param {Element} panel
 */
function hasShownTwin(panel) {
  const parent = panel.parentElement;
  if (!parent) return false;
  const shown = knownShown.get(parent) ?? [...parent.children].filter(isShown).slice(0, MAX_PEERS);
  knownShown.set(parent, shown);
  return shown.some(twin => {
    if (twin.localName !== panel.localName) return false;
    const shared = [...panel.classList].filter(name => twin.classList.contains(name)).length;
    const isOfOneKind = shared > 0 || panel.matches('section, article');
    const onlyAddsClasses = shared === Math.min(panel.classList.length, twin.classList.length);
    return isOfOneKind && onlyAddsClasses && twin.textContent !== panel.textContent;
  });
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
  let other = element[side];
  for (let passed = 0; other && passed < MAX_PEERS; passed++, other = other[side]) {
    const controls = controlsOf(other);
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
 * Returns what `controlsIn` does, and remembers it.
 * @param {Element} element
 */
function controlsOf(element) {
  const controls = knownControls.get(element) ?? controlsIn(element);
  knownControls.set(element, controls);
  return controls;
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
