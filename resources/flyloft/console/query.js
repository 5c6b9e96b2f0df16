// Completion for the query's editor.
'use strict';

(() => {
  const MOST = 12;
  const IN_FILTER = ['and', 'or', 'in', 'is null', 'is not null', 'true', 'false', 'order by', 'group by', 'limit', 'offset', 'asc', 'desc'];
  const FUNCTIONS = ['count()', 'avg(', 'sum(', 'min(', 'max(', 'to_string('];

  const editor = document.querySelector('textarea[data-words]');
  const list = Object.assign(document.createElement('ul'), { id: 'suggestions', role: 'listbox', ariaLabel: 'Suggestions', hidden: true });
  editor.after(list);
  editor.setAttribute('aria-autocomplete', 'list');
  editor.setAttribute('aria-controls', list.id);

  let words;
  let typed = '';
  let chosen = 0;

  // The entity whose brackets are open at the end of the text, and which kind they are.
  function scopeAt(text) {
    const open = [];
    let entity;
    for (const [token] of text.matchAll(/[\w.]+|[[\]{}]/g)) {
      if (token === '[' || token === '{') open.push({ entity, bracket: token });
      else if (token === ']' || token === '}') entity = open.pop()?.entity;
      else entity = Object.hasOwn(words.entities, token) ? token : undefined;
    }
    return open.at(-1);
  }

  function candidates(before) {
    const scope = scopeAt(before);
    const entities = Object.keys(words.entities);
    if (!scope) return before.trim() === '' ? entities : [];
    if (!scope.entity) return [];
    const facts = scope.entity === 'inventory' ? words.facts.map((path) => (path.startsWith('trusted.') ? path : `facts.${path}`)) : [];
    return [...words.entities[scope.entity], ...facts, ...(scope.bracket === '[' ? FUNCTIONS : [...IN_FILTER, ...entities])];
  }

  async function suggest(asked) {
    words ??= await (await fetch(editor.dataset.words)).json();
    const before = editor.value.slice(0, editor.selectionStart).replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, ' ');
    typed = before.match(/[\w.?-]*$/)[0];
    const wanted = (asked || typed !== '') && !/["']/.test(before);
    const found = wanted ? candidates(before.slice(0, before.length - typed.length)) : [];
    // A whole word needs no help, and Enter stays a line break after it.
    show(found.includes(typed) && !asked ? [] : [...new Set(found)].filter((word) => word.startsWith(typed)).slice(0, MOST));
  }

  function show(found) {
    list.replaceChildren(...found.map((word, at) => Object.assign(document.createElement('li'), { id: `suggestion-${at}`, role: 'option', textContent: word })));
    list.hidden = found.length === 0;
    choose(0);
  }

  function choose(at) {
    const options = [...list.children];
    chosen = (at + options.length) % options.length;
    options.forEach((option, place) => (option.ariaSelected = place === chosen));
    if (list.hidden) editor.removeAttribute('aria-activedescendant');
    else editor.setAttribute('aria-activedescendant', options[chosen].id);
  }

  function accept(option) {
    editor.setRangeText(option.textContent, editor.selectionStart - typed.length, editor.selectionStart, 'end');
    show([]);
  }

  function actionOf({ key, ctrlKey, metaKey }) {
    if (key === 'Enter' && (ctrlKey || metaKey)) return () => editor.form.requestSubmit();
    if (key === ' ' && ctrlKey) return () => suggest(true);
    if (list.hidden) return undefined;
    if (key === 'Enter' || key === 'Tab') return () => accept(list.children[chosen]);
    if (key === 'ArrowDown' || key === 'ArrowUp') return () => choose(chosen + (key === 'ArrowDown' ? 1 : -1));
    if (key === 'Escape') return () => show([]);
    if (/^(Arrow|Home|End|Page)/.test(key)) show([]);
    return undefined;
  }

  editor.addEventListener('keydown', (event) => {
    const action = actionOf(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
  editor.addEventListener('input', () => suggest(false));
  editor.addEventListener('blur', () => show([]));
  editor.addEventListener('click', () => show([]));
  list.addEventListener('mousedown', (event) => {
    event.preventDefault();
    if (event.target.role === 'option') accept(event.target);
  });

  // The cursor goes to where the server says that the mistake is.
  const place = editor.form.querySelector('.error')?.textContent.match(/at line (\d+), column (\d+)/);
  if (place) {
    const lines = editor.value.split('\n').slice(0, place[1] - 1);
    const at = lines.reduce((sum, line) => sum + line.length + 1, place[2] - 1);
    editor.focus();
    editor.setSelectionRange(at, at);
  }
})();
