// @ts-check
// The agent runs in each frame before the page's own scripts. It keeps the page
// from acting, and gives wait.go three functions: probe, fireTimer and snapshot.
(() => {
  'use strict';

  // Forms are not submitted, and nothing is opened or installed.
  HTMLFormElement.prototype.submit = () => {};
  addEventListener('submit', event => event.preventDefault(), true);
  window.open = () => null;
  if ('ServiceWorkerContainer' in window) {
    ServiceWorkerContainer.prototype.register = () => Promise.reject(new DOMException('Service workers are off.', 'SecurityError'));
  }
  if (window !== top) return;

  // A page may replace these.
  const {setTimeout, setInterval, clearTimeout, requestAnimationFrame, requestIdleCallback, Promise, MessageChannel} = window;
  const realNow = performance.now.bind(performance);

  // Changes

  const MAX_CHANGES = 3; // a node that changes more often is a clock or an animation
  const EVERYTHING = {subtree: true, childList: true, characterData: true, attributes: true};
  /** @type {WeakMap<Node, {count: number, longest: number}>} */
  const changes = new WeakMap();
  /** @type {Set<ShadowRoot>} */
  const shadowRoots = new Set();
  let lastChange = realNow();

  const observer = new MutationObserver(records => {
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
  Element.prototype.attachShadow = function (init) {
    const root = attachShadow.call(this, init);
    shadowRoots.add(root);
    observer.observe(root, EVERYTHING);
    return root;
  };

  // Sections that load when they come near the viewport count as near it.
  const NEAR = '20000px 0px';
  window.IntersectionObserver = class extends IntersectionObserver {
    /** @param {IntersectionObserverCallback} callback @param {IntersectionObserverInit} [options] */
    constructor(callback, options) {
      super(callback, {...options, rootMargin: NEAR, scrollMargin: NEAR});
    }
  };

  let scriptError = '';
  addEventListener('error', event => { scriptError ||= event.message ?? ''; });
  addEventListener('unhandledrejection', event => { scriptError ||= String(event.reason); });

  // Timers

  /** @type {Map<number, {due: number, fire: () => void, isIdle: () => boolean}>} */
  const timers = new Map();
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
  async function fireTimer(horizon) {
    firstCalm ??= pageNow();
    let next;
    for (const timer of timers.values()) {
      if (timer.due < (next?.due ?? firstCalm + horizon) && !timer.isIdle()) next = timer;
    }
    if (!next || destination) return false;
    skipped += Math.max(next.due - pageNow(), 0);
    try {
      next.fire();
    } catch (error) {
      reportError(error);
    }
    // Frameworks act in a task of their own, which comes before this one.
    await new Promise(resolve => {
      const {port1, port2} = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
    return true;
  }

  // Navigation

  const LITTLE_TEXT = 200;
  const DOWNLOAD = /\.(zip|gz|tgz|xz|bz2|7z|rar|tar|exe|msi|dmg|pkg|apk|deb|rpm|iso|jar|bin|appimage|pdf|csv|docx?|xlsx?|pptx?)$/i;
  const start = new URL(location.href);
  let destination = '';
  let routed = false;

  // The page stays, and wait.go learns where it wanted to go.
  navigation.addEventListener('navigate', event => {
    const url = new URL(event.destination.url);
    const showsText = (document.body?.innerText.length ?? 0) > LITTLE_TEXT;
    if (event.destination.sameDocument) {
      routed = !showsText;
    } else if (url.href.split('#')[0] !== start.href.split('#')[0] || isRefresh(url)) {
      event.preventDefault();
      const isDownload = event.downloadRequest !== null || showsText && DOWNLOAD.test(url.pathname);
      if (url.protocol.startsWith('http') && !isDownload && !isRefresh(url)) destination = url.href;
    }
  });

  /**
   * Reports whether a meta refresh leads to a URL. The reader of the page knows what to make of that.
   * @param {URL} url
   */
  function isRefresh(url) {
    const content = document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content');
    const target = content?.replace(/^[\s\d.]*[;,]?\s*(url\s*=\s*)?['"]?|['"]?\s*$/gi, '');
    return !!target && URL.parse(target, document.baseURI)?.href === url.href;
  }

  /**
   * Reports on the page once it has drawn a frame and has nothing left to do.
   * @param {string} selector
   */
  async function probe(selector) {
    const LONGEST_WAIT = 500; // no frame is drawn while a style sheet is awaited
    const idle = await new Promise(resolve => {
      requestAnimationFrame(() => requestIdleCallback(() => resolve(true)));
      setTimeout(() => resolve(false), LONGEST_WAIT);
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

  // Snapshots

  const LOADING_SIGNS = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], .loading, .loader';

  /** @param {number} maxLength */
  function snapshot(maxLength) {
    for (const host of queryAll('*')) {
      if (host.shadowRoot) shadowRoots.add(host.shadowRoot); // the parser made it
    }
    for (const element of queryAll('noscript')) element.remove();
    // A dialog, mostly one that asks for consent, hides the page behind it from screen readers.
    if (queryAll('dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]').some(isShown)) {
      for (const element of queryAll('body > [aria-hidden=true], body > [inert], [data-aria-hidden], main[aria-hidden=true]').filter(isShown)) {
        element.removeAttribute('aria-hidden');
        element.removeAttribute('inert');
      }
    }
    for (const field of queryAll('textarea')) {
      if (field instanceof HTMLTextAreaElement && field.value !== field.defaultValue) field.defaultValue = field.value;
    }
    // A hash router has no fragment left for a jump to a heading, and writes #/guide?id=setup. That is no other page.
    const route = location.hash.split('?')[0] || '#/';
    for (const link of queryAll('a[href*="?id="]')) {
      const [target, id] = link.getAttribute('href')?.split('?id=') ?? [];
      const heading = document.getElementById(new URLSearchParams(`id=${id}`).get('id') ?? '');
      if (target === route && heading instanceof HTMLHeadingElement) link.setAttribute('href', `${route}#${id}`);
    }
    // Relative links count from the address that a router has moved to.
    if (location.pathname !== start.pathname && !document.querySelector('base[href]')) {
      document.head?.prepend(Object.assign(document.createElement('base'), {href: location.pathname}));
    }
    observer.takeRecords();

    const root = document.documentElement;
    const startTag = /** @type {Element} */ (root.cloneNode(false)).outerHTML.replace(/<\/[^<]*$/, '');
    const html = `<!DOCTYPE html>${startTag}${root.getHTML({shadowRoots: [...shadowRoots]})}</html>`;
    return {
      html: html.length > maxLength ? '' : html.toWellFormed(),
      tooLarge: html.length > maxLength,
      busy: queryAll(LOADING_SIGNS).some(isShown) || /^\s*loading\b.{0,30}$/im.test(document.body?.innerText ?? ''),
      route: routed && location.href !== start.href ? location.href : '',
      scriptError: scriptError.slice(0, 200).toWellFormed(),
    };
  }

  /** @param {Element} element */
  function isShown(element) {
    return element.checkVisibility({visibilityProperty: true});
  }

  Object.defineProperty(window, '__tiercel', {value: Object.freeze({probe, fireTimer, snapshot})});
})();
