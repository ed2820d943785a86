// A tree or a list of rules, and a form that sends a row through it.
{
  const widget = document.getElementById("explorer");
  const { columns, nodes, legend, nested, blankKey, blankCode, unseenCode } = widgetData(widget);
  const pane = widget.querySelector(".nodes");
  const fields = [...widget.querySelectorAll("form :is(input, select)")];

  // Nodes come in reading order, each with its depth. Rules are the children of a hidden root.
  const above = [];
  for (const node of nodes) {
    node.children = [];
    above[node.depth] = node;
    node.parent = above[node.depth - 1];
    node.parent?.children.push(node);
  }

  /** A field's value as the model compares it: an integer that sorts as the values do. */
  const keyOf = (field, { kind }) => {
    if (kind === "category") return BigInt(field.value);
    if (field.value === "") return BigInt(blankKey);
    if (kind === "integer") {
      const whole = BigInt(/^-?\d+$/.test(field.value) ? field.value : Math.ceil(field.value));
      return whole < BigInt(blankKey) ? whole : BigInt(blankKey) - 1n;
    }
    const ms = field.valueAsNumber;
    const number = { number: Number(field.value), date: ms / 864e5, datetime: ms * 1e3 }[kind];
    const [size] = new BigInt64Array(Float64Array.of(Math.abs(number)).buffer);
    return number < 0 ? -size : size;
  };

  /** A test holds if an odd number of its flips are not below the key. */
  const holds = (tests, keys) =>
    tests.every(([column, ...flips]) => flips.filter((at) => BigInt(at) >= keys[column]).length % 2);

  const cardOf = (node) => {
    const bar = element("span", "bar");
    for (const [at, share] of node.shares) {
      const part = bar.appendChild(element("i"));
      part.style.cssText = `width: ${share}%; --colour: ${legend[at][1]}`;
    }
    const folds = node.children.length > 0;
    const answer = folds ? [] : [element("b", "", node.answer)];
    const parts = [element("span", "", node.label), ...answer, element("small", "", node.support)];
    const card = element(folds ? "button" : "div", "card", ...parts, bar);
    if (folds) {
      card.onclick = () => {
        node.open = !node.open;
        draw();
      };
    }
    const cell = element("div", "node", card);
    if (nested && node.parent) {
      cell.classList.add("branch");
      cell.classList.toggle("eldest", node === node.parent.children[0]);
      cell.classList.toggle("youngest", node === node.parent.children.at(-1));
    }
    return cell;
  };

  /** Each node in the column of its depth, across the rows of the leaves that show below it. */
  const draw = () => {
    const shown = nodes.filter((node) => (node.shown = !node.parent || (node.parent.shown && node.parent.open)));
    for (const node of shown.toReversed()) {
      node.rows = (node.open && node.children.reduce((sum, child) => sum + child.rows, 0)) || 1;
    }
    for (const node of nodes) if (node.cell) node.cell.hidden = !node.shown;
    let row = 1;
    let last = null;
    for (const node of shown.slice(nested ? 0 : 1)) {
      if (!node.cell) pane.insertBefore((node.cell = cardOf(node)), last?.nextSibling ?? null);
      last = node.cell;
      last.style.setProperty("--area", `${row} / ${node.depth + 1} / span ${node.rows}`);
      last.style.setProperty("--depth", nested ? node.depth : 0);
      if (node.children.length) last.firstChild.ariaExpanded = Boolean(node.open);
      if (!node.open || !node.children.length) row += 1;
    }
  };

  const predict = () => {
    const verdict = document.getElementById("verdict");
    for (const node of nodes) node.cell?.classList.remove("lit", "passed");
    const unread = fields.findIndex((field) => field.validity.badInput);
    if (unread >= 0) {
      verdict.value = `${columns[unread].name} cannot be read as a ${fields[unread].type === "number" ? "number" : "date"}.`;
      return;
    }
    const keys = fields.map((field, at) => keyOf(field, columns[at]));
    const path = [nodes[0]];
    while (path.at(-1).children.length) {
      path.at(-1).open = true;
      path.push(path.at(-1).children.find((child) => holds(child.tests, keys)));
    }
    draw();
    const end = path.at(-1);
    for (const node of path) node.cell?.classList.add("lit");
    if (!nested) for (const node of nodes.slice(1, nodes.indexOf(end))) node.cell.classList.add("passed");
    const way = path.slice(1).map((node) => node.label);
    verdict.replaceChildren(element("b", "", end.answer), ` (${end.support})`, element("br"), way.join(" › "));
    reveal(pane, end.cell.firstChild);
  };

  /** Open level after level, while the picture stays this small. */
  const unfold = (most) => {
    for (const node of nodes) node.open = false;
    let [level, count] = [[nodes[0]], 0];
    while (level.length) {
      const below = level.flatMap((node) => node.children);
      if (count && count + below.length > most) break;
      for (const node of level) node.open = true;
      [level, count] = [below, count + below.length];
    }
    draw();
  };

  fields.forEach((field, at) => {
    if (columns[at].kind !== "category") return;
    field.add(new Option("(blank)", blankCode));
    for (const [code, name] of columns[at].choices) field.add(new Option(name, code));
    field.add(new Option("(any other value)", unseenCode));
  });
  widget.querySelector("form")?.addEventListener("input", predict);
  widget.querySelector("form")?.addEventListener("submit", (event) => {
    event.preventDefault();
    predict();
  });
  widget.querySelector("[name=unfold]")?.addEventListener("click", () => unfold(Infinity));
  widget.querySelector("[name=fold]")?.addEventListener("click", () => unfold(0));
  unfold(30);
}
