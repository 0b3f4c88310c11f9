// The Export view: the code for each engine, to read and to write beside the brain.

import { h } from "./dom.js";
import { hasUnsaved } from "./drafts.js";
import { act, atRevision } from "./editing.js";
import { ask, forget, set, state } from "./store.js";
import { button, mistake, select } from "./widgets.js";

const wanted = {
  to: "python",
  name: "",
  namespace: "",
  variant: /** @type {unknown} */ (null),
  teachable: false,
};

/** @param {Partial<typeof wanted>} changes */
function want(changes) {
  Object.assign(wanted, changes);
  set();
}

export function exportView() {
  const { targets, variants, canTeach } = state.brain;
  const target = targets.find((each) => each.to === wanted.to) ?? targets[0];
  const options = {
    to: target.to,
    name: wanted.name,
    namespace: target.hasNamespace ? wanted.namespace : "",
    variant: variants.find((each) => each === wanted.variant) ?? null,
    teachable: canTeach && target.isCode && wanted.teachable,
  };
  /** @type {Answer<{text: string, name: string, state: string}>} */
  const { data, failure, isFresh } = ask("export", "export", options, state.status.typed);
  const name = isFresh ? data?.name : "it";
  const write = async () => {
    await act("write", atRevision(options), `Wrote ${name} beside the brain.`);
    forget("export");
  };
  /** @param {string} label @param {"name" | "namespace"} name @param {string} [placeholder] */
  const entry = (label, name, placeholder) => {
    const oninput = (/** @type {Typed} */ event) => want({ [name]: event.target.value });
    return h("label", label, h("input", { value: wanted[name], placeholder, oninput }));
  };
  const links = targets.map(({ to, title }) =>
    button(title, () => want({ to, name: "" }), { "aria-current": to === target.to }),
  );
  const tuning = select([["None", null], ...variants], options.variant, (x) =>
    want({ variant: x }),
  );
  const teaching = h("input", {
    type: "checkbox",
    checked: wanted.teachable,
    onchange: () => want({ teachable: !wanted.teachable }),
  });
  const toolbar = h(
    "div.toolbar",
    entry("File", "name", data?.name),
    target.hasNamespace && entry("Namespace", "namespace", "none"),
    variants.length > 0 && h("label", "Variant", tuning),
    canTeach && target.isCode && h("label", teaching, "Learns in the game"),
    h("span.note", data && !failure && `${data.name} ${data.state}`),
    button(hasUnsaved() ? "Save and write" : "Write", write, {
      class: "primary",
      disabled: Boolean(failure),
    }),
  );
  const code = h("pre.code", { key: target.to, tabindex: 0, "aria-label": "Preview" }, data?.text);
  return [
    h("nav.outline", { "aria-label": "Languages" }, h("h2", "Export as"), links),
    h("main.export", { "aria-busy": !isFresh }, toolbar, mistake(failure?.error) ?? code),
  ];
}
