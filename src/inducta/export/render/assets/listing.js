// Itemsets or rules, to sort and to filter. Only the first are drawn, so it stays quick.
{
  const widget = document.getElementById("listing");
  const { items, sides, rows } = widgetData(widget);
  const [search, side] = [widget.querySelector("input"), widget.querySelector("select")];
  const more = widget.querySelector("[name=more]");
  const headers = [...widget.querySelectorAll("th")];
  const folded = items.map((item) => item.toLowerCase());
  let most = 30;

  // A row has a list of items for each side, and then each measure's text and rank.
  const textOf = (row, at) => (at < sides.length ? row[at].map((code) => items[code]).join(", ") : row[at][0]);

  const draw = () => {
    const wanted = search.value.trim().toLowerCase();
    // An item's whole name means that item, and not those whose names hold it.
    const exact = folded.includes(wanted);
    const fits = folded.map((item) => (exact ? item === wanted : item.includes(wanted)));
    const where = side?.value ? [Number(side.value)] : [...sides.keys()];
    const found = rows.filter((row) => where.some((at) => row[at].some((code) => fits[code])));
    const lines = found.slice(0, most).map((row) => {
      const cells = row.map((_, at) => element("td", at < sides.length ? "long" : "figure", textOf(row, at)));
      return element("tr", "", ...cells);
    });
    widget.querySelector("tbody").replaceChildren(...lines);
    widget.querySelector("output").value = `Showing ${lines.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
    more.hidden = found.length <= most;
  };

  headers.forEach((header, at) => {
    header.firstChild.onclick = () => {
      const words = at < sides.length;
      const rising = header.ariaSort ? header.ariaSort === "descending" : words;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = rising ? "ascending" : "descending";
      const keys = new Map(rows.map((row) => [row, words ? textOf(row, at).toLowerCase() : row[at][1]]));
      const order = (one, other) => (one > other) - (one < other);
      rows.sort((one, other) => order(keys.get(one), keys.get(other)) * (rising ? 1 : -1));
      draw();
    };
  });
  for (const item of items.slice(0, 2000)) widget.querySelector("datalist").append(new Option(item));
  widget.querySelector(".controls").oninput = draw;
  more.onclick = () => {
    most *= 4;
    draw();
  };
  draw();
}
