'use strict';
// Text from the input only ever becomes text nodes. Lists draw just the rows in view, so their length costs nothing.

const data = JSON.parse(document.getElementById('data').textContent);
const ROW_HEIGHT = 18;
const DEFINES = 1;
const USES = 2;
const ROLE_NAMES = ['', 'def', 'use', 'def+use'];
const ROLE_CLASSES = ['', 'def', 'use', 'def use'];
// Registers are numbered as operand codes are.
const FILES = new Map([['s', 0], ['ttmp', 108], ['v', 256], ['a', 512]]);
const NAMED = new Map([
  ['vcc', [106, 2]], ['vcc_lo', [106, 1]], ['vcc_hi', [107, 1]], ['m0', [124, 1]],
  ['exec', [126, 2]], ['exec_lo', [126, 1]], ['exec_hi', [127, 1]],
  ['flat_scratch', [210, 2]], ['flat_scratch_lo', [210, 1]], ['flat_scratch_hi', [211, 1]],
]);
const TOKEN = /("[^"]*"|(?:v|s|a|ttmp)\[\d+:\d+\]|[\w.$]+)/;

const byId = id => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const instructionCount = routine => routine.blocks.reduce((sum, block) => sum + block.code.length, 0);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function link(className, text, action) {
  const node = element('span', `link ${className}`, text);
  node.addEventListener('click', action);
  return node;
}

class VirtualList {
  constructor(pane, drawRow) {
    this.pane = pane;
    this.drawRow = drawRow;
    this.items = [];
    this.spacer = element('div', '');
    this.window = element('div', 'window');
    pane.append(this.spacer, this.window);
    pane.addEventListener('scroll', () => this.draw());
    new ResizeObserver(() => this.draw()).observe(pane);
  }

  show(items) {
    this.items = items;
    this.spacer.style.height = `${items.length * ROW_HEIGHT}px`;
    this.pane.scrollTop = 0;
    this.draw();
  }

  reveal(index) {
    const offset = index * ROW_HEIGHT - this.pane.scrollTop;
    if (offset < 0 || offset > this.pane.clientHeight - 3 * ROW_HEIGHT) {
      this.pane.scrollTop = index * ROW_HEIGHT - this.pane.clientHeight / 3;
    }
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.pane.scrollTop / ROW_HEIGHT) - 5);
    const count = Math.ceil(this.pane.clientHeight / ROW_HEIGHT) + 10;
    this.window.style.top = `${first * ROW_HEIGHT}px`;
    this.window.replaceChildren(...this.items.slice(first, first + count).map(item => this.drawRow(item)));
  }
}

// What is on show: a function's rows, the row that was jumped to, and the register or label that was clicked.
let view = null;
const listing = new VirtualList(byId('listing'), drawListingRow);
const references = new VirtualList(byId('references'), drawReference);

function layOut(routine) {
  const rows = [];
  const byAddress = new Map();
  const labels = new Map();
  const notes = new Map();
  const note = (kind, item) => {
    if (!notes.has(item.address)) notes.set(item.address, []);
    notes.get(item.address).push({ kind, ...item });
  };
  routine.findings.forEach(finding => {
    note('finding', finding);
    note('mend', finding);
  });
  routine.gaps.forEach(gap => note('gap', gap));
  const add = row => Object.assign(row, { index: rows.push(row) - 1 });
  const peak = { scalars: 0, vectors: 0 };
  routine.blocks.forEach(({ label, code }, block) => {
    labels.set(label, add({ kind: 'label', block, text: `${label}:`, address: code[0][0] }));
    for (const [address, text, scalars, vectors, accesses] of code) {
      byAddress.set(address, add({ kind: 'code', block, address, text, scalars, vectors, accesses }));
      peak.scalars = Math.max(peak.scalars, scalars);
      peak.vectors = Math.max(peak.vectors, vectors);
      (notes.get(address) || []).forEach(item => add({ ...item, block }));
      notes.delete(address);
    }
  });
  // What is left is about bytes that are no instruction.
  for (const item of [...notes.values()].flat()) {
    add({ ...item, message: `0x${item.address.toString(16)}: ${item.message}` });
  }
  return { routine, rows, byAddress, labels, peak, chosen: null, register: null, label: null, nodes: [] };
}

function parseRegister(token) {
  const match = /^(v|s|a|ttmp)(?:(\d+)(?:\.[lh])?|\[(\d+):(\d+)\])$/.exec(token);
  if (!match) return NAMED.get(token);
  const first = Number(match[2] ?? match[3]);
  return [FILES.get(match[1]) + first, Number(match[4] ?? first) - first + 1];
}

const overlap = (one, other) => one[0] < other[0] + other[1] && other[0] < one[0] + one[1];

/** What a row does to a range of registers; with `exactly`, only in the operands that are that very range. */
function roleOf(row, range, exactly) {
  let role = 0;
  for (let i = 0; i < row.accesses.length; i += 3) {
    const access = [row.accesses[i], row.accesses[i + 1]];
    if (exactly ? access[0] === range[0] && access[1] === range[1] : overlap(access, range)) role |= row.accesses[i + 2];
  }
  return role;
}

function drawText(row) {
  let operand = -1;
  return row.text.split(TOKEN).map((token, index) => {
    if (index % 2 === 0) {
      operand += token.includes('::') ? -operand - 1 : token.includes(',') || (operand < 0 && token.includes(' ')) ? 1 : 0;
      return token;
    }
    if (view.labels.has(token)) {
      const mark = token !== view.label ? '' : row.kind === 'label' ? 'def' : 'use';
      return link(`jump ${mark}`, token, () => showLabel(token));
    }
    const register = parseRegister(token);
    if (register) {
      const role = view.register && overlap(register, view.register) ? roleOf(row, register, true) || USES : 0;
      // Where one register is both source and result, the first operand is the result.
      const shown = role === (DEFINES | USES) && row.text.split(token).length > 2 ? (operand === 0 ? DEFINES : USES) : role;
      return link(ROLE_CLASSES[shown], token, () => showRegister(token, register));
    }
    const callee = functionIndex.get(`${view.routine.target} ${token.replaceAll('"', '')}`);
    return callee === undefined || index === 1 ? token : link('jump', token, () => showFunction(callee));
  });
}

function plot(className, value, peak) {
  const bar = element('span', `plot ${className}`, String(value));
  bar.style.setProperty('--share', `${100 * value / Math.max(peak, 1)}%`);
  return bar;
}

const addressOf = row => element('span', 'address', row.address.toString(16));

function drawListingRow(row) {
  const style = row === view.chosen ? 'row chosen' : 'row';
  switch (row.kind) {
    case 'label':
      return element('div', `${style} label`, ...drawText(row));
    case 'code':
      return element('div', style, addressOf(row), plot('scalar', row.scalars, view.peak.scalars),
        plot('vector', row.vectors, view.peak.vectors), '  ', ...drawText(row));
    case 'finding':
      return element('div', 'row finding', `^ ${row.message}`);
    case 'mend': {
      const cause = view.byAddress.get(row.cause);
      const after = cause ? ['  after ', link('jump', cause.address.toString(16), () => goTo(cause)), ';'] : [' '];
      return element('div', 'row finding', ...after, row.mend ? ` insert before it: ${row.mend}` : ' no insertion mends it');
    }
    default:
      return element('div', 'row gap', `^ ${row.message}`);
  }
}

function drawReference({ row, role, text }) {
  if (!row) return element('div', 'row hint', text);
  const badge = role ? element('span', `role ${ROLE_CLASSES[role]}`, ROLE_NAMES[role]) : '';
  const node = element('div', `row${row === view.chosen ? ' chosen' : ''}`, addressOf(row), badge, text ?? row.text);
  node.addEventListener('click', () => goTo(row));
  return node;
}

function showReferences(name, found) {
  const count = role => found.filter(reference => reference.role & role).length;
  byId('subject').textContent = `${name}: ${counted(count(DEFINES), 'definition')}, ${counted(count(USES), 'use')}`;
  references.show(found);
  listing.draw();
}

function showRegister(name, register) {
  Object.assign(view, { register, label: null });
  const code = view.rows.filter(row => row.kind === 'code');
  showReferences(name, code.map(row => ({ row, role: roleOf(row, register, false) })).filter(({ role }) => role));
}

function showLabel(label) {
  Object.assign(view, { register: null, label });
  const definition = view.labels.get(label);
  const users = view.rows.filter(row => row.kind === 'code' && row.text.endsWith(` ${label}`));
  showReferences(label, [{ row: definition, role: DEFINES }, ...users.map(row => ({ row, role: USES }))]);
  goTo(definition);
}

function showFindings() {
  Object.assign(view, { register: null, label: null });
  const found = view.routine.findings.map(({ address, message }) => ({ row: view.byAddress.get(address), text: message }));
  byId('subject').textContent = counted(found.length, 'finding');
  references.show([...found, { text: '' }, { text: 'Click a register or label to see' }, { text: 'its definitions and uses.' }]);
  listing.draw();
}

function goTo(row) {
  view.nodes[view.chosen?.block]?.classList.remove('chosen');
  view.chosen = row;
  view.nodes[row.block].classList.add('chosen');
  view.nodes[row.block].scrollIntoView({ block: 'nearest' });
  listing.reveal(row.index);
  references.draw();
}

const NODE = { left: 55, width: 128, height: 22, pitch: 38, top: 10 };
const LANES = { count: 7, width: 6 };

function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** The path of the edges down one side. Short ones get the inner lanes, and the outermost is shared when all are full. */
function sideEdges(edges, blocks, edgeX, direction) {
  const taken = new Uint8Array(blocks);
  return edges.sort((a, b) => Math.abs(a[0] - a[1]) - Math.abs(b[0] - b[1])).map(([from, to]) => {
    const span = taken.subarray(Math.min(from, to), Math.max(from, to) + 1);
    const used = span.reduce((all, lanes) => all | lanes, 0);
    let lane = 0;
    while (lane < LANES.count - 1 && used & 1 << lane) lane++;
    span.forEach((lanes, i) => { span[i] = lanes | 1 << lane; });
    const x = edgeX + direction * (10 + lane * LANES.width);
    const leave = NODE.top + from * NODE.pitch + NODE.height - 6;
    const enter = NODE.top + to * NODE.pitch + 6;
    return `M${edgeX} ${leave}H${x}V${enter}H${edgeX}m${5 * direction} -3l${-5 * direction} 3l${5 * direction} 3`;
  }).join('');
}

/** Blocks stand in layout order, with forward branches on the right and loops on the left. */
function drawGraph() {
  const { blocks } = view.routine;
  const edges = blocks.flatMap((block, from) => [...new Set(block.successors)].map(to => [from, to]));
  const middle = NODE.left + NODE.width / 2;
  const straight = edges.filter(([from, to]) => to === from + 1)
    .map(([from]) => `M${middle} ${NODE.top + from * NODE.pitch + NODE.height}v${NODE.pitch - NODE.height}m-3 -5l3 5l3 -5`);
  const forward = sideEdges(edges.filter(([from, to]) => to > from + 1), blocks.length, NODE.left + NODE.width, 1);
  const back = sideEdges(edges.filter(([from, to]) => to <= from), blocks.length, NODE.left, -1);
  const graph = shape('svg', { width: 2 * middle - 4, height: 2 * NODE.top + blocks.length * NODE.pitch },
    shape('path', { class: 'edges', d: straight.join('') + forward }), shape('path', { class: 'edges back', d: back }));
  const faulty = new Set(view.rows.filter(row => row.kind === 'finding').map(row => row.block));
  view.nodes = blocks.map(({ label, code }, index) => {
    const y = NODE.top + index * NODE.pitch;
    const node = shape('g', { class: faulty.has(index) ? 'node faulty' : 'node' },
      shape('rect', { x: NODE.left, y, width: NODE.width, height: NODE.height, rx: 4 }),
      shape('text', { x: middle, y: y + 15 }, `${label} (${code.length})`));
    node.addEventListener('click', () => showLabel(label));
    return graph.appendChild(node);
  });
  byId('graph').replaceChildren(graph);
}

function showFunction(index) {
  document.querySelector('tr.chosen')?.classList.remove('chosen');
  byId('function-rows').children[index].classList.add('chosen');
  view = layOut(data.functions[index]);
  byId('scalar-peak').textContent = `SGPRs, at most ${view.peak.scalars}`;
  byId('vector-peak').textContent = `VGPRs and AGPRs, at most ${view.peak.vectors}`;
  drawGraph();
  listing.show(view.rows);
  showFindings();
}

function drawFunctionRow(routine, index) {
  const { kernel, findings } = routine;
  const resources = !kernel ? Array(6).fill('') : [kernel.sgprs, kernel.vgprs, kernel.spills, kernel.lds, kernel.scratch,
    `${kernel.waves} of ${kernel.maxWaves}${kernel.limitedBy && `, limited by ${kernel.limitedBy}`}`];
  const cells = [routine.title, `${routine.target}, wave${routine.waveSize}`, instructionCount(routine), ...resources];
  const row = element('tr', '', ...cells.map(cell => element('td', '', cell.toLocaleString('en'))),
    element('td', findings.length ? 'bad' : '', String(findings.length)));
  Object.assign(row, { title: routine.name, tabIndex: 0 });
  row.addEventListener('click', () => showFunction(index));
  row.addEventListener('keydown', event => event.key === 'Enter' && showFunction(index));
  return row;
}

const functionIndex = new Map(data.functions.map((routine, index) => [`${routine.target} ${routine.name}`, index]));
const total = measure => data.functions.reduce((sum, routine) => sum + measure(routine), 0);
document.title = data.title;
byId('title').textContent = data.title;
byId('summary').textContent = [counted(data.functions.length, 'function'), counted(total(instructionCount), 'instruction'),
  counted(total(routine => routine.findings.length), 'finding')].join(', ');
data.functions.forEach((routine, index) => byId('function-rows').append(drawFunctionRow(routine, index)));
if (data.functions.length) {
  byId('show-findings').addEventListener('click', showFindings);
  showFunction(Math.max(0, data.functions.findIndex(routine => routine.findings.length)));
}
