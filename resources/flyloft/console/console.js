// What every page has. Each works without it, too.
'use strict';

document.getElementById('theme')?.addEventListener('click', () => {
  const root = document.documentElement;
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)').matches;
  const isDark = root.dataset.theme === 'dark' || (root.dataset.theme !== 'light' && systemIsDark);
  // Going back to the system's own choice follows it again.
  root.dataset.theme = isDark !== systemIsDark ? 'auto' : isDark ? 'light' : 'dark';
  document.cookie = `flyloft-theme=${root.dataset.theme}; Max-Age=31536000; Path=/flyloft; SameSite=Lax`;
});

document.addEventListener('keydown', (event) => {
  const find = document.getElementById('find');
  if (event.key === '/' && find && !event.target.closest('input, textarea, select')) {
    event.preventDefault();
    find.focus();
  }
});

// A filter that is empty stays out of the address.
document.addEventListener('htmx:configRequest', ({ detail }) => {
  if (detail.verb === 'get') {
    for (const [name, value] of [...detail.formData]) {
      if (value === '') detail.formData.delete(name);
    }
  }
});

document.addEventListener('htmx:sendError', () => {
  const alert = document.createElement('div');
  alert.className = 'alert bad';
  alert.role = 'alert';
  alert.textContent = 'The server cannot be reached, so this page may be out of date.';
  document.getElementById('notices').replaceChildren(alert);
});

// What went wrong with an earlier request no longer holds.
document.addEventListener('htmx:afterRequest', ({ detail }) => {
  if (detail.xhr.status === 200) document.querySelector('#notices > .bad')?.remove();
});
