// The control-flow graph.

const NODE = { left: 38, width: 108, height: 22, pitch: 38, top: 10, characters: 15 };
const LANES = { count: 6, width: 5 };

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
    const x = edgeX + direction * (9 + lane * LANES.width);
    const leave = NODE.top + from * NODE.pitch + NODE.height - 6;
    const enter = NODE.top + to * NODE.pitch + 6;
    return `M${edgeX} ${leave}H${x}V${enter}H${edgeX}m${5 * direction} -3l${-5 * direction} 3l${5 * direction} 3`;
  }).join('');
}

/** Blocks stand in layout order, with forward branches on the right and loops on the left. */
function drawGraph(routine) {
  const { blocks } = routine;
  const edges = blocks.flatMap((block, from) => [...new Set(block.successors)].map(to => [from, to]));
  const middle = NODE.left + NODE.width / 2;
  const straight = edges.filter(([from, to]) => to === from + 1)
    .map(([from]) => `M${middle} ${NODE.top + from * NODE.pitch + NODE.height}v${NODE.pitch - NODE.height}m-3 -5l3 5l3 -5`);
  const forward = sideEdges(edges.filter(([from, to]) => to > from + 1), blocks.length, NODE.left + NODE.width, 1);
  const back = sideEdges(edges.filter(([from, to]) => to <= from), blocks.length, NODE.left, -1);
  const graph = shape('svg', { width: 2 * middle - 4, height: 2 * NODE.top + blocks.length * NODE.pitch },
    shape('path', { class: 'edges', d: straight.join('') + forward }), shape('path', { class: 'edges back', d: back }));
  const faulty = new Set(routine.findings.map(finding => finding.address));
  const heats = blocks.map(({ code }) => sum(code, row => row.heat));
  const hottest = largest(heats, heat => heat) || 1;
  const nodes = blocks.map(({ code }, index) => {
    const y = NODE.top + index * NODE.pitch;
    const { label, address } = code[0];
    const size = ` (${code.length})`;
    const room = NODE.characters - size.length;
    const node = shape('a', {
      class: code.some(row => faulty.has(row.address)) ? 'node faulty' : 'node',
      href: placeLink({ fn: routine.key, at: hex(address), show: label }),
      tabindex: -1,
    }, shape('title', {}, `${label}, ${counted(code.length, 'instruction')} ${shareOf(heats[index])}`),
    shape('rect', { x: NODE.left, y, width: NODE.width, height: NODE.height, rx: 4 }),
    shape('text', { x: middle, y: y + 15 }, (label.length > room ? `${label.slice(0, room - 1)}…` : label) + size));
    node.style.setProperty('--share', `${100 * heats[index] / hottest}%`);
    return graph.appendChild(node);
  });
  byId('graph').replaceChildren(graph);
  return nodes;
}
