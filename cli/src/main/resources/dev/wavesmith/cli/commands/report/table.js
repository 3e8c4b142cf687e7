// The table of all functions.

/** A heading, the value by which it sorts, and its text if that is not the value. */
const COLUMNS = [
  ['Function', routine => routine.title, routine => link('', { fn: routine.key }, routine.title)],
  ['Target', routine => `${routine.target}, wave${routine.waveSize}`],
  ...(totalHeat ? [['Heat', routine => routine.heat, routine => shareOf(routine.heat)]] : []),
  ['Instructions', routine => routine.code.length],
  ['SGPRs', routine => routine.kernel?.sgprs],
  ['VGPRs', routine => routine.kernel?.vgprs],
  ['Spills', routine => routine.kernel?.spills],
  ['LDS', routine => routine.kernel?.lds],
  ['Scratch', routine => routine.kernel?.scratch],
  ['Waves per SIMD', routine => routine.kernel?.waves, routine => (routine.kernel ? occupancyOf(routine.kernel) : '')],
  ['Findings', routine => routine.findings.length, ({ findings }) => element('span', findings.length ? 'bad' : '', number(findings.length))],
];

const tableRows = new Map();

function tableRow(routine) {
  if (!tableRows.has(routine)) {
    const cells = COLUMNS.map(([, value, draw]) => element('td', '', draw ? draw(routine) : number(value(routine) ?? '')));
    tableRows.set(routine, Object.assign(element('tr', '', ...cells), { title: routine.title }));
  }
  return tableRows.get(routine);
}

function showTable({ filter = '', sort, order }) {
  const words = filter.toLowerCase().split(' ');
  const shown = data.functions.filter(({ title, name, target }) => words.every(word => `${title} ${name} ${target}`.toLowerCase().includes(word)));
  const value = COLUMNS.find(([heading]) => heading === sort)?.[1];
  const compare = (a, b) => (typeof a === 'string' ? a.localeCompare(b, 'en', { numeric: true }) : a - b);
  if (value) shown.sort((a, b) => (order === 'ascending' ? 1 : -1) * compare(value(a) ?? -1, value(b) ?? -1));
  COLUMNS.forEach(([heading], i) => byId('headings').children[i].setAttribute('aria-sort', heading === sort ? order : 'none'));
  byId('function-rows').replaceChildren();
  shown.forEach(routine => byId('function-rows').append(tableRow(routine)));
  byId('filter').value = filter;
  byId('summary').textContent = [
    (filter ? `${number(shown.length)} of ` : '') + counted(data.functions.length, 'function'),
    counted(sum(shown, routine => routine.code.length), 'instruction'),
    counted(sum(shown, routine => routine.findings.length), 'finding'),
  ].join(', ');
}

byId('title').textContent = data.title;
byId('filter').addEventListener('input', event => amend({ filter: event.target.value }));
byId('filter').addEventListener('keydown', event => event.key === 'Enter' && byId('function-rows').querySelector('a')?.click());
COLUMNS.forEach(([heading], index) => {
  const button = element('button', '', heading);
  const orders = index < 2 ? ['ascending', 'descending'] : ['descending', 'ascending'];
  button.addEventListener('click', () => amend({ sort: heading, order: orders[place.sort === heading && place.order === orders[0] ? 1 : 0] }));
  byId('headings').append(element('th', '', button));
});
