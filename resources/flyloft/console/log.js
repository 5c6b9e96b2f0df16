// Adds a running job's events to its log, in the form that OneJob gave the earlier ones.
'use strict';

(() => {
  const MOST_PIECES = 5000;
  const log = document.getElementById('log');
  if (!log.dataset.stream) return;

  const pending = [];
  let node = log.dataset.node;

  const piece = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

  const flush = () => {
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(...pending.splice(0).slice(-MOST_PIECES));
    while (log.childElementCount > MOST_PIECES) {
      log.firstElementChild.remove();
      log.classList.add('trimmed');
    }
    if (following) log.scrollTop = log.scrollHeight;
  };

  const add = ({ type, data }) => {
    const event = JSON.parse(data);
    const text = event.text.replaceAll(/\x1b\[[0-9;]*m/g, '');
    if (pending.length === 0) setTimeout(flush, 50);
    if (event.node !== node) pending.push(piece('b', '', event.node));
    node = event.node;
    pending.push(type === 'output' ? piece('span', event.kind, text) : piece('span', 'state', `${event.kind} ${text}`.trim()));
  };

  // The browser comes again by itself when a stream closes, but not after a refusal such as a 503.
  const listen = (url) => {
    const stream = new EventSource(url);
    for (const type of ['output', 'state']) {
      stream.addEventListener(type, (event) => {
        url.searchParams.set('after', event.lastEventId);
        add(event);
      });
    }
    stream.addEventListener('end', () => stream.close());
    stream.addEventListener('error', () => {
      if (stream.readyState === EventSource.CLOSED) setTimeout(() => listen(url), 5000);
    });
  };

  log.scrollTop = log.scrollHeight;
  listen(new URL(log.dataset.stream, location));
})();
