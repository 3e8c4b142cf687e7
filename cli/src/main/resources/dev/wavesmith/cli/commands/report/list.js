// Elements, and lists that draw just the rows in view. Text from the input only ever becomes text nodes.

const ROW_HEIGHT = 18;
const byId = id => document.getElementById(id);
const number = value => value.toLocaleString('en');
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
const hex = value => value.toString(16);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** A link to a place of this page; see `placeLink`. */
function link(className, place, ...children) {
  return Object.assign(element('a', className, ...children), { href: placeLink(place) });
}

function plot(className, text, share) {
  const bar = element('span', `plot ${className}`, text);
  bar.style.setProperty('--share', `${100 * share}%`);
  return bar;
}

/** Breaks a text at spaces, as all rows have one height. */
function wrap(text, columns) {
  return text.match(new RegExp(`\\S.{0,${columns - 1}}(?= |$)|\\S{${columns}}`, 'g')) ?? [''];
}

/** A list with a cursor. Arrow keys move that, Tab reaches the links of its row, and Enter follows the first. */
class VirtualList {
  /** Rows between a selection and the view are drawn too, so that a drag takes all of them, unless they are more than this. */
  static LONGEST_GAP = 3000;

  /** `drawRow` and `classesOf` take an item; `onMove` hears of the one that a key or click has put the cursor on. */
  constructor(pane, { drawRow, classesOf = () => '', onMove = () => {} }) {
    Object.assign(this, { pane, drawRow, classesOf, onMove, items: [], nodes: new Map(), cursor: -1 });
    this.content = pane.appendChild(element('div', ''));
    pane.addEventListener('scroll', () => this.draw());
    pane.addEventListener('keydown', event => this.press(event));
    pane.addEventListener('click', event => {
      const index = this.indexOf(event.target);
      const follows = event.target.closest('a');
      if (index >= 0 && !event.ctrlKey && !event.metaKey && (follows || getSelection().isCollapsed)) this.move(index);
    });
    new ResizeObserver(() => this.draw()).observe(pane);
  }

  /** The characters that fit in a row. */
  columns() {
    const probe = this.pane.appendChild(element('span', '', '0'.repeat(10)));
    const width = probe.getBoundingClientRect().width / 10;
    probe.remove();
    return Math.max(30, Math.floor(this.pane.clientWidth / (width || 1)) - 4);
  }

  show(items) {
    Object.assign(this, { items, cursor: -1 });
    this.content.style.height = `${items.length * ROW_HEIGHT}px`;
    this.pane.scrollTop = 0;
    this.redraw();
  }

  redraw() {
    [...this.nodes.keys()].forEach(index => this.remove(index));
    this.draw();
  }

  /** Puts the cursor on a row, or on none for -1, and brings it into view. */
  choose(index) {
    this.cursor = index;
    const offset = index * ROW_HEIGHT - this.pane.scrollTop;
    const room = this.pane.clientHeight - ROW_HEIGHT;
    if (index >= 0 && (offset < -ROW_HEIGHT || offset > room + ROW_HEIGHT)) {
      this.pane.scrollTop = index * ROW_HEIGHT - room / 3;
    } else if (index >= 0) {
      this.pane.scrollTop += Math.min(offset, 0) + Math.max(offset - room, 0);
    }
    this.draw();
    this.nodes.forEach((node, at) => this.mark(node, at));
  }

  move(index) {
    this.choose(index);
    this.onMove(this.items[index]);
  }

  press(event) {
    const page = Math.floor(this.pane.clientHeight / ROW_HEIGHT) - 1;
    const distance = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[event.key];
    if (distance && this.items.length && !event.shiftKey && !event.altKey) {
      event.preventDefault();
      this.pane.focus();
      this.move(Math.max(0, Math.min(this.items.length - 1, this.cursor + distance)));
    } else if (event.key === 'Enter' && event.target === this.pane) {
      this.nodes.get(this.cursor)?.querySelector('a:not(.address)')?.click();
    }
  }

  indexOf(node) {
    const row = (node instanceof Element ? node : node?.parentElement)?.closest('.row');
    return row && this.content.contains(row) ? Number(row.dataset.index) : -1;
  }

  /** Rows that stay keep their elements, and with them the selection and the focus. */
  draw() {
    let first = Math.max(0, Math.floor(this.pane.scrollTop / ROW_HEIGHT) - 5);
    let last = Math.min(this.items.length - 1, first + Math.ceil(this.pane.clientHeight / ROW_HEIGHT) + 10);
    const selection = getSelection();
    const ends = selection.isCollapsed ? [] : [selection.anchorNode, selection.focusNode].map(node => this.indexOf(node)).filter(index => index >= 0);
    const [from, to] = [Math.min(...ends), Math.max(...ends)];
    if (Math.max(from - last, first - to) < VirtualList.LONGEST_GAP) [first, last] = [Math.min(first, from), Math.max(last, to)];
    for (const index of [...this.nodes.keys()]) {
      if ((index < first || index > last) && (index < from || index > to)) this.remove(index);
    }
    let next = [...this.content.children].find(node => Number(node.dataset.index) > last) ?? null;
    for (let index = last; index >= first; index--) {
      next = this.nodes.get(index) ?? this.content.insertBefore(this.create(index), next);
    }
  }

  create(index) {
    // Without the newline, rows that are copied would run together.
    const node = element('div', '', ...this.drawRow(this.items[index]), '\n');
    node.dataset.index = index;
    node.style.top = `${index * ROW_HEIGHT}px`;
    this.mark(node, index);
    this.nodes.set(index, node);
    return node;
  }

  mark(node, index) {
    node.className = `row ${this.classesOf(this.items[index])}${index === this.cursor ? ' chosen' : ''}`;
    node.querySelectorAll('a').forEach(anchor => { anchor.tabIndex = index === this.cursor && !anchor.matches('.address') ? 0 : -1; });
  }

  remove(index) {
    if (this.nodes.get(index).contains(document.activeElement)) this.pane.focus({ preventScroll: true });
    this.nodes.get(index).remove();
    this.nodes.delete(index);
  }
}
