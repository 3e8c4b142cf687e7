// The page's data, and what can be asked of it.

const data = JSON.parse(byId('data').textContent);
const DEFINES = 1;
const USES = 2;
// Registers are numbered as operand codes are.
const FILES = new Map([['s', 0], ['ttmp', 108], ['v', 256], ['a', 1280]]);
const NAMED = new Map([
  ['vcc', [106, 2]], ['vcc_lo', [106, 1]], ['vcc_hi', [107, 1]], ['m0', [124, 1]],
  ['exec', [126, 2]], ['exec_lo', [126, 1]], ['exec_hi', [127, 1]],
  ['flat_scratch', [210, 2]], ['flat_scratch_lo', [210, 1]], ['flat_scratch_hi', [211, 1]],
]);

const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const largest = (items, measure) => items.reduce((most, item) => Math.max(most, measure(item)), 0);

/** By the name that links use, and by what other functions call them. */
const functionsByKey = new Map();
const callees = new Map();

for (const routine of data.functions) {
  routine.code = routine.blocks.flatMap((block, index) => {
    block.code = block.code.map(([address, text, scalars, vectors, accesses, more]) => ({
      kind: 'code', block: index, address, text, scalars, vectors, accesses, ...more,
      heat: (more?.counts?.estimatedCycles ?? 0) + (more?.counts?.ldsBankConflicts ?? 0),
    }));
    return block.code;
  });
  routine.heat = sum(routine.code, row => row.heat);
  routine.key = routine.name;
  for (let copy = 2; functionsByKey.has(routine.key); copy++) routine.key = `${routine.name}~${copy}`;
  functionsByKey.set(routine.key, routine);
  callees.set(`${routine.object} ${routine.name}`, routine).set(`${routine.object} ${routine.alias}`, routine);
}

const totalHeat = sum(data.functions, routine => routine.heat);
const shareOf = heat => (heat ? `${(100 * heat / totalHeat).toFixed(1)}%` : '');
const fileName = file => data.sources[file].path.split('/').pop();
const lineName = row => (row.line ? `${fileName(row.file)}:${row.line}` : '');
const lineKey = row => `${row.file}:${row.line}`;

function parseRegister(token) {
  const match = /^(v|s|a|ttmp)(?:(\d+)(?:\.[lh])?|\[(\d+):(\d+)\])$/.exec(token);
  if (!match) return NAMED.get(token);
  const first = Number(match[2] ?? match[3]);
  return [FILES.get(match[1]) + first, Number(match[4] ?? first) - first + 1];
}

const overlap = (one, other) => one[0] < other[0] + other[1] && other[0] < one[0] + one[1];

/** Each as its first register, its size and its role, with the operands in their order. */
function accessesOf(row) {
  return Array.from({ length: row.accesses.length / 3 }, (unused, i) => row.accesses.slice(3 * i, 3 * i + 3));
}

/** What an instruction does to a range of registers. */
const roleOf = (row, range) => accessesOf(row).reduce((role, access) => role | (overlap(access, range) ? access[2] : 0), 0);

/** The role of each of an instruction's operands, which are ranges of registers. */
function operandRoles(row, ranges) {
  const left = accessesOf(row);
  const take = range => {
    const index = left.findIndex(access => access[0] === range[0] && access[1] === range[1]);
    return index < 0 ? 0 : left.splice(index, 1)[0][2];
  };
  // An accumulator is read through an operand that the text leaves out.
  return ranges.map(range => take(range) || roleOf(row, range))
    .map((role, i) => (role === DEFINES && !ranges.some((other, j) => j !== i && overlap(other, ranges[i])) ? role | take(ranges[i]) : role));
}

function occupancyOf({ waves, maxWaves, limitedBy }) {
  return `${waves} of ${maxWaves}${limitedBy && `, limited by ${limitedBy}`}`;
}

function describeCounts(counts, waveSize) {
  const stalls = { vectorMemoryStall: 'vector memory', ldsStall: 'LDS', scalarMemoryStall: 'scalar memory', resultStall: 'a result', matrixUnitStall: 'the matrix unit' };
  return [
    counted(counts.executions ?? counts.hints ?? 0, 'execution'),
    counts.vectorExecutions && `${((counts.activeLanes ?? 0) / counts.vectorExecutions).toFixed(1)} of ${waveSize} lanes`,
    `an estimated ${counted(counts.estimatedCycles ?? 0, 'cycle')}`,
    ...Object.entries(stalls).map(([name, what]) => counts[name] && `${number(counts[name])} of them waiting for ${what}`),
    counts.ldsBankConflicts && `${number(counts.ldsBankConflicts)} more for bank conflicts`,
    counts.cacheLineBytes && `${Math.round(100 * counts.cacheLineBytesUsed / counts.cacheLineBytes)}% of its cache lines used`,
  ].filter(Boolean).join(', ');
}

/** The instructions whose text, label, address, finding or source line holds a text; those of one function first. */
function search(text, first) {
  const wanted = text.toLowerCase();
  const holds = other => other?.toLowerCase().includes(wanted);
  return [first, ...data.functions.filter(routine => routine !== first)].flatMap(routine => {
    const faults = new Map(routine.findings.filter(({ message }) => holds(message)).map(({ address, message }) => [address, message]));
    const lines = new Set();
    return routine.code.flatMap(row => {
      const source = data.sources[row.file]?.lines[row.line];
      const isNewLine = !lines.has(lineKey(row));
      lines.add(lineKey(row));
      const found = holds(row.text) || hex(row.address) === wanted.replace(/^0x/, '') ? row.text
        : holds(row.label) ? `${row.label}:`
          : faults.get(row.address) ?? (isNewLine && holds(source) ? `${lineName(row)} ${source.trim()}` : null);
      return found === null ? [] : [{ routine, row, text: found }];
    });
  });
}
