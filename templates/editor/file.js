// The brain's file: its whole text, and what to do when it changes elsewhere.

import { h } from "./dom.js";
import { draft, FILE, isTyped } from "./drafts.js";
import { act } from "./editing.js";
import { formulaBox } from "./formula_box.js";
import { set, state } from "./store.js";
import { banner, button, card, closeDialog, dialog, diffView } from "./widgets.js";

export function fileView() {
  const { text, lines } = state.brain;
  const drafts = Object.entries(state.drafts)
    .filter(([box, each]) => box !== FILE && isTyped(each))
    .map(([box, { label, text }]) => {
      const discard = button("Discard", () => draft(box, null));
      return h("div.field.draft", h("span", label), h("code", text), discard);
    });
  const about = "The file is the whole brain. Edit it here, or in any text editor.";
  return h(
    "main.rules",
    h("div.heading", h("h1", state.status.file), h("p.note", about)),
    lines.length > 0 && card("Not saved yet", diffView(lines)),
    drafts.length > 0 && card("Typed but not applied", drafts),
    formulaBox({ box: FILE, text, label: "The file's text" }),
  );
}

/** @param {string} choice @param {string} words */
const settling = (choice, words) => async () => {
  await act("settle", { choice }, words);
  closeDialog();
};

const keepMine = settling("mine", "Saved your version.");
const takeTheirs = settling("theirs", "Took the file's version.");
const keepBoth = settling("both", "Merged the two. Save to write it.");

/** @param {NonNullable<Status["onDisk"]>} disk */
const choices = (disk) => [
  button("Save mine", keepMine, { title: "The file's version is kept as a backup" }),
  button("Take the file's", takeTheirs, { title: "Yours is kept as a backup" }),
  disk.canMerge && button("Keep both", keepBoth, { class: "primary" }),
];

function comparison() {
  const disk = state.status.onDisk;
  const sides = h("div.review", [
    h("div.offered", h("h3", "Your edits here"), diffView(state.brain.lines)),
    h("div.offered", h("h3", "The change to the file"), diffView(disk?.lines ?? [])),
  ]);
  return dialog({ title: "Two versions", leave: "Not now" }, sides, disk && choices(disk));
}

/** @param {string} headline @param {Child[]} more */
const news = (headline, ...more) => [h("b", headline), " ", more];

export function bannerView() {
  const { file, onDisk, warning, isLogStale } = state.status;
  if (state.isCutOff) {
    const fix = ["Run ", h("code", "npcsmith edit"), " again, and use the address that it opens."];
    return banner(news("The editor has stopped.", "Your edits are kept. ", fix));
  }
  if (onDisk?.isGone) {
    const words = news(`${file} is gone.`, "It was moved, renamed or deleted.");
    return banner(words, button("Write it again", keepMine));
  }
  if (onDisk?.mistake) {
    const more = ["This page shows the last version that did.", h("code.cause", onDisk.mistake)];
    const words = news(`${file} does not load as it is now.`, more);
    return banner(words, button("Save this version over it", keepMine));
  }
  if (onDisk) {
    const more = "and you have edits here. Whichever you choose, neither is lost.";
    const compare = button("Compare", () => set({ dialog: comparison }));
    return banner(news(`${file} changed in another program,`, more), compare, choices(onDisk));
  }
  if (warning) return banner(warning);
  const reread = button("Read it again", () => act("reread"));
  return isLogStale && banner("A log has changed. The page shows it as it was.", reread);
}
