// Shows the names of the points under the pointer, on any map.
const indexes = new Map();
const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });

function pointsOf(id) {
  if (!indexes.has(id)) {
    const lines = document.getElementById(id).textContent.matchAll(/(-?\d+) (-?\d+) ([^\n]*)/g);
    indexes.set(id, Array.from(lines, ([, x, y, name]) => ({ x: +x, y: +y, name })));
  }
  return indexes.get(id);
}

function namesAt(map, event) {
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  let [names, nearest] = [[], 25 ** 2];
  for (const { x, y, name } of pointsOf(map.dataset.index)) {
    const distance = (x - at.x) ** 2 + (y - at.y) ** 2;
    if (distance < nearest) [names, nearest] = [[], distance];
    if (distance === nearest) names.push(name);
  }
  return names.length > 5 ? [...names.slice(0, 4), `and ${names.length - 4} more`] : names;
}

addEventListener("pointermove", (event) => {
  const map = event.target.closest?.("svg[data-index]");
  tip.textContent = map ? namesAt(map, event).join("\n") : "";
  tip.hidden = !tip.textContent;
  document.body.append(tip);
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${event.clientY + 16}px`;
});
