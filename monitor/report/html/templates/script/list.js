// A list that sorts all of its rows, and draws only the first ones until it is asked for more or printed.

const lists = [];
const MORE_PAGES = 5;
let isPrinting = false;

// A column has a `title` and a `cell` for each row. These are optional:
//   key       the row's field to sort by
//   style     its classes. `name` heads the row, and `medium` and `wide` columns need a screen that wide
//   rising    a first click shows the smallest values, or A first
//   fold      its text under the name, on a screen that has no room for it
//   hint      what its title means
//   isShown   whether this report has it at all
const textColumn = (key, title, style = "") => ({ key, title, style, rising: true, cell: (row) => row[key], fold: (row) => row[key] });
const numberColumn = (key, title, spell, style = "", fold = (text) => `${title.toLowerCase()} ${text}`) => ({
  key,
  title,
  style: `.number${style}`,
  cell: (row) => (row[key] === null ? "–" : spell(row[key], row)),
  fold: (row) => row[key] && fold(spell(row[key], row), row[key]),
});

class List {
  // `sort` is the default order, with a - for a falling one. With `detailOf`, a row opens, and is known by its `keyOf`.
  constructor(root, { id, noun, columns, sort, pageSize = 200, isMain, keyOf, detailOf, printedDetailOf, classOf }) {
    Object.assign(this, { root: find(root), noun, columns, pageSize, keyOf, detailOf, printedDetailOf, classOf });
    Object.assign(this, { defaultSort: sort, sortField: isMain ? "sort" : `sort-${id}`, limit: pageSize, open: new Set() });
    this.rows = [];
    this.headings = columns.map((column) => this.heading(column));
    this.table = Object.assign(make("table.list", make("thead", make("tr", this.headings)), make("tbody")), { id });
    this.count = Object.assign(make("p.count.quiet"), { role: "status" });
    this.more = button(".button.more", "Show more", () => this.showMore());
    if (isMain) [this.count.id, this.more.id] = ["count", "more"];
    const filters = this.root.querySelector(".filters") ?? this.root.appendChild(make("div.filters"));
    filters.append(this.sorter(), this.count);
    this.root.append(this.table, this.more);
    lists.push(this);
  }

  heading({ key, title, style = "", rising, hint = "" }) {
    const first = rising ? key : `-${key}`, second = rising ? `-${key}` : key;
    const sort = () => this.sortBy(this.order() === first ? second : first);
    const content = key ? Object.assign(button("", title, sort), { value: key, title: hint }) : title;
    return Object.assign(make(`th${style}`, content), { scope: "col" });
  }

  // A narrow screen hides some headings, so there every order is offered in a menu.
  sorter() {
    const orders = this.columns.filter(({ key }) => key).flatMap(({ key, title }) => [new Option(`${title} ↑`, key), new Option(`${title} ↓`, `-${key}`)]);
    this.menu = Object.assign(make("select", orders), { ariaLabel: "Sort by", onchange: () => this.sortBy(this.menu.value) });
    return make("label.choice.sorter", "Sort by ", this.menu);
  }

  order() {
    const chosen = view[this.sortField];
    return this.columns.some(({ key }) => key === chosen.replace(/^-/, "")) ? chosen : this.defaultSort;
  }

  sortBy(order) {
    choose({ [this.sortField]: order === this.defaultSort ? "" : order });
  }

  openKeys() {
    return this.open.size ? this.rows.map(this.keyOf).filter((key) => this.open.has(key)) : [];
  }

  showMore() {
    const firstAdded = this.limit;
    this.limit += MORE_PAGES * Math.max(this.pageSize, 40);
    this.draw();
    const line = findAll(":scope > tbody > .row", this.table)[firstAdded];
    line.tabIndex = -1;
    (line.querySelector("button") ?? line).focus();
  }

  // `rows` are those that match the filter, of `total`.
  show(rows, total = rows.length) {
    const key = this.order().replace(/^-/, ""), direction = this.order().startsWith("-") ? -1 : 1;
    // What is unknown goes last, whichever way the column runs.
    const compare = ({ [key]: a }, { [key]: b }) => (a === null) - (b === null) || direction * ((a > b) - (a < b));
    Object.assign(this, { rows: rows.toSorted(compare), total });
    this.menu.value = this.order();
    this.columns.forEach((column, position) => {
      this.headings[position].ariaSort = column.key !== key ? null : direction > 0 ? "ascending" : "descending";
    });
    this.draw();
  }

  draw() {
    const { rows } = this;
    const isOpen = (row) => this.open.size > 0 && this.open.has(this.keyOf(row));
    const shown = isPrinting ? rows : rows.filter((row, position) => position < this.limit || isOpen(row));
    this.columns.forEach(({ isShown }, position) => (this.headings[position].hidden = isShown?.() === false));
    const columns = this.columns.filter((_, position) => !this.headings[position].hidden);
    this.table.tBodies[0].replaceWith(make("tbody", shown.map((row) => this.lines(row, columns, isOpen(row)))));
    this.table.hidden = !rows.length;
    this.more.hidden = shown.length === rows.length;
    const amount = count(rows.length, rows.length < this.total ? `matching ${this.noun}` : this.noun);
    const text = shown.length < rows.length ? `The first ${number(this.limit)} of ${amount}` : amount;
    if (this.count.textContent !== text) this.count.textContent = text;
  }

  lines(row, columns, isOpen) {
    const line = make(`tr.row${this.classOf?.(row) ?? ""}`, columns.map((column) => this.cell(row, column, columns)));
    if (!this.detailOf) return line;
    const key = this.keyOf(row), toggle = line.querySelector(".name > button");
    const detail = (content) => content && make("tr.detail", Object.assign(make("td", content), { colSpan: columns.length }));
    line.dataset.name = key;
    toggle.ariaExpanded = isOpen;
    line.onclick = ({ target }) => {
      if (target.closest("a, label")) return;
      if (this.open.delete(key)) line.nextSibling.remove();
      else {
        this.open.add(key);
        line.after(detail(this.detailOf(row)));
      }
      toggle.ariaExpanded = this.open.has(key);
      remember();
    };
    return [line, detail(isOpen ? this.detailOf(row) : isPrinting && this.printedDetailOf(row))];
  }

  cell(row, { style = "", cell }, columns) {
    if (!style.includes(".name")) return make(`td${style}`, cell(row));
    const folded = ["medium", "wide"].map((width) => {
      const texts = columns.filter((column) => column.style?.includes(`.${width}`)).map((column) => column.fold?.(row));
      return texts.some(Boolean) && make(`p.folded.for-${width}`, texts.filter(Boolean).join(" · "));
    });
    return Object.assign(make(`th${style}`, cell(row), folded), { scope: "row" });
  }
}
