// The side list, and the address of the page, which alone says what is on show.
//
// A place has `fn` (a function; without it, the table), `at` (an address), and `show` (a register, a label, :findings or
// :hottest) or `q` (a search). The table has `filter`, `sort` and `order`.

const ROLE_NAMES = ['', 'def', 'use', 'def+use'];

let place = {};
let tablePlace = { all: 1 };

const references = new VirtualList(byId('references'), {
  drawRow({ routine = view.routine, row, role, text, heat, continues }) {
    if (!row) return [text];
    const badge = role ? element('span', `role ${ROLE_CLASSES[role]}`, ROLE_NAMES[role]) : heat ? heatBar(heat, view.hottest) : '';
    const owner = routine === view.routine ? '' : element('span', 'faint', `${routine.title.slice(0, 24)}: `);
    return [link('plain', { ...place, fn: routine.key, at: hex(row.address) },
      element('span', 'address', continues ? '' : hex(row.address)), badge, owner, text ?? row.text)];
  },
  classesOf: ({ row }) => (row ? '' : 'hint'),
});

function placeLink(to) {
  return `#${new URLSearchParams(Object.entries(to).filter(([, value]) => value))}`;
}

/** Changes the place without a new entry in the history. */
function amend(changes) {
  const to = { ...place, ...changes };
  // Browsers limit how often that may be done, and a key that is held down exceeds it.
  try {
    history.replaceState(null, '', placeLink(to));
  } finally {
    showPlace(to);
  }
}

/** The title and entries of the side list. */
function listFor({ show, q }) {
  const { code, findings } = view.routine;
  const register = parseRegister(show ?? '');
  const uses = found => {
    const count = role => found.filter(entry => entry.role & role).length;
    return [`${show}: ${counted(count(DEFINES), 'definition')}, ${counted(count(USES), 'use')}`, found];
  };
  if (q) {
    const found = search(q, view.routine);
    return [`${counted(found.length, 'hit')} for ${q}`, found];
  }
  if (register) return uses(code.map(row => ({ row, role: roleOf(row, register) })).filter(({ role }) => role));
  if (view.labels.has(show)) {
    const users = code.filter(row => row.text.endsWith(` ${show}`)).map(row => ({ row, role: USES }));
    return uses([{ row: view.labels.get(show), role: DEFINES, text: `${show}:` }, ...users]);
  }
  if (show === ':hottest' || (!show && view.hottest && !findings.length)) {
    return ['Hottest instructions', code.filter(row => row.heat).sort((a, b) => b.heat - a.heat).map(row => ({ row, heat: row.heat }))];
  }
  const columns = references.columns() - 7;
  return [counted(findings.length, 'finding'), findings.flatMap(({ address, message }) =>
    wrap(message, columns).map((text, i) => ({ row: view.byAddress.get(address), text, continues: i > 0 })))];
}

function showList() {
  const [title, entries] = listFor(place);
  Object.assign(view, { shown: place.q ? undefined : place.show, hits: new Set(place.q ? entries.map(({ row }) => row) : []) });
  Object.assign(byId('subject'), { textContent: title, title });
  byId('lists').replaceChildren(link('', { fn: place.fn, show: ':findings' }, 'Findings'), view.hottest ? link('', { fn: place.fn, show: ':hottest' }, 'Hottest') : '');
  references.show(entries);
  listing.redraw();
}

function showPlace(to) {
  const routine = functionsByKey.get(to.fn) ?? (data.functions.length === 1 && !to.all ? data.functions[0] : undefined);
  const before = place;
  place = { ...to, fn: routine?.key };
  byId('overview').hidden = Boolean(routine);
  byId('function').hidden = !routine;
  document.title = routine ? `${routine.title} · ${data.title}` : data.title;
  if (!routine) {
    place = tablePlace = { ...place, all: 1 };
    showTable(place);
    return;
  }
  const opens = before.fn !== place.fn;
  if (opens) {
    Object.assign(byId('home'), { href: placeLink(tablePlace), textContent: `${data.title.split('/').pop()}: ${counted(data.functions.length, 'function')}` });
    openFunction(routine);
    if (document.activeElement !== byId('search')) byId('listing').focus();
  }
  if (opens || before.show !== place.show || before.q !== place.q) showList();
  byId('search').value = place.q ?? '';
  const row = view.byAddress.get(parseInt(place.at, 16));
  chooseRow(row);
  if (references.items[references.cursor]?.row !== row) references.choose(references.items.findIndex(entry => row && entry.row === row));
}

/** Goes to the next or the previous entry of the side list. */
function advance(distance) {
  const entries = references.items.filter(({ row, continues }) => row && !continues);
  const current = entries.findLastIndex(({ row }) => row === view.chosen);
  const next = current < 0 ? entries.at(Math.min(0, distance))
    : [...entries.slice(current + 1), ...entries.slice(0, current)].filter(({ row }) => row !== view.chosen).at(Math.min(0, distance));
  if (next) amend({ fn: (next.routine ?? view.routine).key, at: hex(next.row.address) });
}

byId('search').addEventListener('input', event => amend({ q: event.target.value, show: undefined }));
byId('search').addEventListener('keydown', event => {
  if (event.key === 'Enter') advance(event.shiftKey ? -1 : 1);
  if (event.key === 'Escape') byId('listing').focus();
});
document.addEventListener('keydown', event => {
  const hasModifier = event.ctrlKey || event.metaKey;
  const isCommand = !hasModifier && !event.altKey && !(event.target instanceof HTMLInputElement);
  // The browser's own search would see only the rows in view.
  if ((isCommand && event.key === '/') || (hasModifier && event.key === 'f' && place.fn)) {
    event.preventDefault();
    byId(place.fn ? 'search' : 'filter').focus();
    document.activeElement.select();
  } else if (isCommand && place.fn && event.key.toLowerCase() === 'n') {
    advance(event.shiftKey ? -1 : 1);
  }
});
window.addEventListener('resize', () => {
  if (place.fn && listing.columns() !== view.columns) {
    const top = listing.pane.scrollTop;
    layOut();
    showList();
    listing.pane.scrollTop = top;
    chooseRow(view.chosen);
  }
});

const followAddress = () => showPlace(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
window.addEventListener('hashchange', followAddress);
document.body.classList.toggle('profiled', totalHeat > 0);
followAddress();
