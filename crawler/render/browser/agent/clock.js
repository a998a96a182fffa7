// @ts-check
// Gives the page clocks that can be put ahead, or it would notice that a timer is early.
// All times in these scripts are in milliseconds.

const realNow = performance.now.bind(performance);
const realDateNow = Date.now;

let skipped = 0; // how far the page's clocks are ahead
const pageNow = () => realNow() + skipped;
const pageDateNow = () => realDateNow() + Math.ceil(skipped);

/** @param {number} time on the page's clock, which never goes back */
function skipTo(time) {
  skipped += Math.max(time - pageNow(), 0);
}

performance.now = pageNow;
Date.now = pageDateNow;
// `new Date()` does not ask Date.now.
Date.prototype.constructor = new Proxy(Date, {
  construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [pageDateNow()], subclass),
});
Reflect.set(window, 'Date', Date.prototype.constructor);
