// @ts-check
// Forms are not submitted, and nothing is opened or installed.

HTMLFormElement.prototype.submit = () => {};
addEventListener('submit', event => event.preventDefault(), true);
window.open = () => null;
if ('ServiceWorkerContainer' in window) {
  ServiceWorkerContainer.prototype.register = () => Promise.reject(new DOMException('Service workers are off.', 'SecurityError'));
}
