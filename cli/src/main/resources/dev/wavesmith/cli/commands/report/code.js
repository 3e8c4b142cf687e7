// The listing of the open function, and its source.

const TOKEN = /("[^"]*"|(?:v|s|a|ttmp)\[\d+:\d+\]|[\w.$]+)/;
const ROLE_CLASSES = ['', 'def', 'use', 'def use'];
/** The columns in front of a note. */
const NOTE_INDENT = 9;

/** The open function, with its rows and what is chosen among them. */
let view = null;

const listing = new VirtualList(byId('listing'), {
  drawRow: drawListingRow,
  classesOf: row => [row.kind, row.line && view.chosen && lineKey(row) === lineKey(view.chosen) ? 'related' : '', view.hits.has(row) ? 'hit' : ''].join(' '),
  onMove: row => view.byAddress.has(row.address) && amend({ at: hex(row.address) }),
});

const source = new VirtualList(byId('source'), {
  drawRow: ({ line, text, rows }) => [
    rows ? link('address', placeOf(rows[0]), String(line)) : element('span', 'address', String(line)),
    totalHeat ? heatBar(sum(rows ?? [], row => row.heat), view.hottestLine) : '',
    element('span', rows ? '' : 'faint', text),
  ],
  onMove: ({ rows }) => rows && amend({ at: hex(rows.reduce((best, row) => (row.heat > best.heat ? row : best)).address) }),
});

const placeOf = (row, more) => ({ fn: view.routine.key, at: hex(row.address), ...more });
const heatBar = (heat, hottest) => plot('heat', shareOf(heat), heat / (hottest || 1));

function openFunction(routine) {
  const { code, kernel } = routine;
  const byLine = new Map();
  for (const row of code.filter(({ line }) => line)) {
    if (!byLine.has(lineKey(row))) byLine.set(lineKey(row), []);
    byLine.get(lineKey(row)).push(row);
  }
  view = {
    routine,
    byLine,
    byAddress: new Map(code.map(row => [row.address, row])),
    labels: new Map(code.filter(row => row.label).map(row => [row.label, row])),
    scalars: largest(code, row => row.scalars),
    vectors: largest(code, row => row.vectors),
    hottest: largest(code, row => row.heat),
    hottestLine: largest([...byLine.values()], rows => sum(rows, row => row.heat)),
    nodes: drawGraph(routine),
    hits: new Set(),
  };
  Object.assign(byId('name'), { textContent: routine.title, title: routine.title });
  byId('resources').textContent = [`${routine.target}, wave${routine.waveSize}`, counted(code.length, 'instruction'), ...(!kernel ? [] : [
    counted(kernel.sgprs, 'SGPR'), counted(kernel.vgprs, 'VGPR'), counted(kernel.spills, 'spill'), `LDS ${number(kernel.lds)} B`,
    `scratch ${number(kernel.scratch)} B`, ...kernel.extras, `waves per SIMD: ${occupancyOf(kernel)}`])].join(' · ');
  const peak = (className, measure, text) => (!view[measure] ? ''
    : link(className, placeOf(code.find(row => row[measure === 'hottest' ? 'heat' : measure] === view[measure])), element('i', ''), text));
  byId('legend').replaceChildren(peak('heat', 'hottest', 'Hottest'), peak('scalar', 'scalars', `Peak ${counted(view.scalars, 'SGPR')}`),
    peak('vector', 'vectors', `Peak ${counted(view.vectors, 'VGPR')}`));
  byId('source-section').hidden = !byLine.size;
  layOut();
}

/** Notes are broken to the width of the pane, so this is done again when that changes. */
function layOut() {
  const { code, findings, gaps } = view.routine;
  view.columns = listing.columns();
  const before = new Map();
  const after = new Map();
  const note = (notes, kind, address, mark, text, cause) => {
    const lines = wrap(text, view.columns - NOTE_INDENT).map((line, i) => ({ kind, address, text: `${i ? ' ' : mark} ${line}`, cause }));
    notes.set(address, [...(notes.get(address) ?? []), ...lines]);
  };
  for (const { address, message, mend, cause, place: line, causePlace } of findings) {
    const earlier = view.byAddress.get(cause);
    mend.forEach(instruction => note(before, 'mend', address, '+', `${instruction}  ; insert here`));
    note(after, 'finding', address, '^', `${line && `${line}: `}${message}${mend.length ? '' : '; no insertion mends it'}`);
    if (earlier) note(after, 'finding', address, ' ', `It comes after ${earlier.text.split(' ')[0]} at 0x${hex(cause)}${causePlace && ` (${causePlace})`}`, earlier);
  }
  gaps.forEach(({ address, message }) => note(after, 'gap', address, '^', view.byAddress.has(address) ? message : `0x${hex(address)}: ${message}`));
  const rows = code.flatMap(row => [
    ...(row.label ? [{ kind: 'label', address: row.address, text: row.label }] : []),
    ...(before.get(row.address) ?? []), row, ...(after.get(row.address) ?? [])]);
  // What is left is about bytes that are no instruction.
  after.forEach((notes, address) => view.byAddress.has(address) || rows.push(...notes));
  rows.forEach((row, index) => { row.index = index; });
  listing.show(rows);
}

function drawText(row) {
  const parts = row.text.split(TOKEN);
  const registers = parts.map((token, i) => (i % 2 && i > 1 ? parseRegister(token) : undefined));
  const shown = parseRegister(view.shown ?? '');
  const roles = shown ? operandRoles(row, registers.filter(Boolean)) : [];
  return parts.map((token, i) => {
    if (registers[i]) {
      const role = roles.shift();
      return link(`plain ${shown && overlap(registers[i], shown) ? ROLE_CLASSES[role] : ''}`, placeOf(row, { show: token }), token);
    }
    if (i % 2 === 0 || i === 1) return token;
    if (view.labels.has(token)) return link(token === view.shown ? 'use' : '', placeOf(view.labels.get(token), { show: token }), token);
    const callee = callees.get(`${view.routine.object} ${token.replaceAll('"', '')}`);
    return callee ? link('', { fn: callee.key }, token) : token;
  });
}

function drawListingRow(row) {
  const live = (className, measure) => plot(`${className}${row[measure] && row[measure] === view[measure] ? ' peak' : ''}`, String(row[measure]), row[measure] / (view[measure] || 1));
  switch (row.kind) {
    case 'label':
      return [link(row.text === view.shown ? 'def' : '', placeOf(row, { show: row.text }), row.text), ':'];
    case 'code':
      return [link('address', placeOf(row), hex(row.address)), totalHeat ? heatBar(row.heat, view.hottest) : '',
        live('scalar', 'scalars'), live('vector', 'vectors'), '  ', ...drawText(row)];
    default:
      return [row.cause ? link('', placeOf(row.cause), row.text) : row.text];
  }
}

function chooseRow(row) {
  view.nodes[view.chosen?.block]?.classList.remove('chosen');
  view.chosen = row;
  view.nodes[row?.block]?.classList.add('chosen');
  view.nodes[row?.block]?.scrollIntoView({ block: 'nearest' });
  byId('details').textContent = !row ? 'Arrows move, Tab and Enter follow a register or label, / searches, n goes to the next entry of the list.'
    : [`0x${hex(row.address)}`, lineName(row), row.counts ? describeCounts(row.counts, view.routine.waveSize) : totalHeat && 'never ran',
      `live: ${counted(row.scalars, 'SGPR')}, ${counted(row.vectors, 'VGPR')}`].filter(Boolean).join(' · ');
  // The cursor may be on the instruction's label or on one of its notes.
  listing.choose(row && listing.items[listing.cursor]?.address === row.address ? listing.cursor : row?.index ?? -1);
  showSource(row?.line ? row : view.file === undefined && view.routine.code.find(({ line }) => line));
}

function showSource(row) {
  if (row && row.file !== view.file) {
    view.file = row.file;
    const { path, lines } = data.sources[row.file];
    Object.assign(byId('source-name'), { textContent: fileName(row.file), title: path });
    source.show(Object.entries(lines).map(([line, text]) => ({ line: Number(line), text, rows: view.byLine.get(`${row.file}:${line}`) })));
  }
  source.choose(row ? source.items.findIndex(({ line }) => line === row.line) : -1);
}
