// Views are plain trees. Every string in one becomes a text node, so no name can become markup.

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "line", "text"]);

/** @type {WeakMap<Node, View | string>} */
const shown = new WeakMap();

/**
 * `tag` may end in classes, as in "p.note". Its props, if any, come before its children.
 * A node is kept while its tag stays, and moves with its `key`.
 * @param {string} tag @param {(Props | Child)[]} rest @returns {View}
 */
export function h(tag, ...rest) {
  const hasProps = rest[0]?.constructor === Object && !Object.hasOwn(Object(rest[0]), "children");
  const props = /** @type {Props} */ (hasProps ? rest.shift() : {});
  const [name, ...classes] = tag.split(".");
  const all = [...classes, props.class].filter(Boolean).join(" ");
  const children = flat(/** @type {Child[]} */ (rest));
  return { tag: name, props: { ...props, class: all || null }, children };
}

/** An element for each text. @param {string} tag @param {string[]} [texts] */
export const many = (tag, texts = []) => texts.map((text) => h(tag, text));

/** Something that is absent keeps its place, so that its siblings keep their nodes and the focus.
 * @param {Child[]} children @returns {(View | string)[]} */
function flat(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flat(child);
    return typeof child === "number" ? String(child) : child || "";
  });
}

/** A node that is moved loses the focus, and gets it back.
 * @param {Element} root @param {Child[]} views */
export function redraw(root, views) {
  const focused = document.activeElement;
  draw(root, flat(views));
  const isLost = document.activeElement === document.body && focused?.isConnected;
  if (isLost && focused instanceof HTMLElement) focused.focus();
}

/** @param {View | string | undefined} view */
const keyOf = (view) => (typeof view === "object" ? view.props.key : undefined);

/** @param {Element} parent @param {(View | string)[]} views */
function draw(parent, views) {
  const nodes = [...parent.childNodes];
  const keys = new Set(views.map(keyOf));
  views.forEach((view, at) => {
    const key = keyOf(view);
    const from =
      key == null ? -1 : nodes.findIndex((x, i) => i >= at && keyOf(shown.get(x)) === key);
    const inTheWay = keyOf(nodes[at] && shown.get(nodes[at]));
    if (from > at) {
      nodes[at].before(nodes[from]);
      nodes.splice(at, 0, ...nodes.splice(from, 1));
    } else if (from < 0 && inTheWay != null && keys.has(inTheWay)) {
      nodes.splice(at, 0, parent.insertBefore(made(view), nodes[at]));
      return;
    }
    const node = nodes[at];
    const old = node && shown.get(node);
    if (node && old === view) return;
    if (node instanceof Element && typeof old === "object" && typeof view === "object") {
      if (old.tag === view.tag && old.props.key === view.props.key) {
        update(node, old.props, view);
        return;
      }
    }
    if (node) node.replaceWith(made(view));
    else parent.append(made(view));
  });
  for (const node of nodes.slice(views.length)) node.remove();
}

/** @param {View | string} view */
function made(view) {
  if (typeof view === "string") {
    const text = document.createTextNode(view);
    shown.set(text, view);
    return text;
  }
  const element = SVG_TAGS.has(view.tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", view.tag)
    : document.createElement(view.tag);
  update(element, {}, view);
  const { onshown } = view.props;
  if (typeof onshown === "function") queueMicrotask(() => onshown(element));
  return element;
}

/** @param {Element} element @param {Props} old @param {View} view */
function update(element, old, view) {
  shown.set(element, view);
  if (!("markup" in view.props)) draw(element, view.children);
  for (const name of Object.keys({ ...old, ...view.props })) {
    const value = view.props[name];
    if (name === "value" || name === "checked") {
      // What is being typed is left alone, unless the view has it as a draft.
      const isOurs = element !== document.activeElement || "data-box" in view.props;
      const isStale = isOurs && Reflect.get(element, name) !== value;
      if (isStale || value !== old[name]) Reflect.set(element, name, value);
    } else if (value === old[name] || name === "key" || name === "onshown") continue;
    // Only the library's own diagrams come as markup, with every name in them escaped.
    else if (name === "markup") element.innerHTML = String(value);
    else if (name.startsWith("on") || name === "defaultValue") Reflect.set(element, name, value);
    else if (value == null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else element.setAttribute(name, String(value));
  }
}

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** @param {number} count */
export const counted = (count) => count.toLocaleString("en");

/** The eight colours come round again, paler and then darker. @param {number} code */
export function colour(code) {
  const base = `var(--c${code % 8})`;
  const tint = ["", "white", "black"][Math.floor(code / 8) % 3];
  return tint ? `color-mix(in srgb, ${base} 55%, ${tint})` : base;
}

/** Follows the pointer until it is let go.
 * @param {PointerEvent} down @param {(event: PointerEvent) => void} move @param {() => void} [end] */
export function follow(down, move, end) {
  if (down.button) return;
  const over = new AbortController();
  const { signal } = over;
  const stop = () => {
    over.abort();
    end?.();
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", stop, { signal });
  addEventListener("pointercancel", stop, { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && over.abort(), { signal });
}
