// The behaviour of flyloft.console.editors.
'use strict';

(() => {
  // A fieldset that is out of sight is not posted. A row's cells always are, as they go by position.
  const showWhatApplies = () => {
    for (const part of document.querySelectorAll('[data-if]')) {
      const deciding = part.closest('.repeated-row, form').querySelector(`[name="${part.dataset.if}"]`);
      const applies = part.dataset.is.split(' ').includes(deciding.value);
      (part.closest('label') ?? part).hidden = !applies;
      if (part instanceof HTMLFieldSetElement) part.disabled = !applies;
    }
  };

  const announce = (element) => element.dispatchEvent(new Event('input', { bubbles: true }));

  const copy = async (button) => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = 'Copied';
    setTimeout(() => { button.textContent = 'Copy'; }, 2000);
  };

  document.addEventListener('click', ({ target }) => {
    if (target.matches('.add-row')) {
      const row = target.previousElementSibling.content.firstElementChild.cloneNode(true);
      target.previousElementSibling.before(row);
      showWhatApplies();
      row.querySelector('input').focus();
    } else if (target.matches('.remove-row')) {
      const adder = target.closest('.repeated').querySelector('.add-row');
      target.closest('.repeated-row').remove();
      adder.focus();
      announce(adder);
    } else if (target.matches('.choose-all')) {
      for (const box of target.form.querySelectorAll('tbody [type=checkbox]')) box.checked = target.checked;
    } else if (target.matches('.copy')) {
      copy(target);
    }
  });

  document.addEventListener('input', ({ target }) => {
    showWhatApplies();
    if (target.name !== 'message') {
      for (const answer of document.querySelectorAll('.requested:not(:empty)')) answer.classList.add('outdated');
    }
  });

  // A refresh would otherwise send someone on a keyboard back to the top, and a list back to its start.
  let focused = -1;
  let scrolled = 0;
  const stops = () => [...document.querySelectorAll('#live :is(a, button, [tabindex])')];
  document.addEventListener('htmx:beforeSwap', () => {
    focused = stops().indexOf(document.activeElement);
    scrolled = document.querySelector('#live .table')?.scrollTop ?? 0;
  });
  document.addEventListener('htmx:afterSwap', () => {
    stops()[focused]?.focus({ preventScroll: true });
    document.querySelector('#live .table')?.scrollTo({ top: scrolled });
  });

  document.addEventListener('htmx:beforeRequest', ({ detail }) => detail.target.classList.remove('outdated'));

  showWhatApplies();
})();
