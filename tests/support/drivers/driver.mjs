// node driver.mjs BRAIN.js, with the calls as JSON on stdin.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { Brain } = await import(pathToFileURL(process.argv[2]));
const revive = (_, x) =>
  x?.$number ? Buffer.from(x.$number, "hex").readDoubleLE() : x?.$set ? new Set(x.$set) : x;
const npcs = [new Brain(), new Brain()];
const results = JSON.parse(readFileSync(0, "utf8"), revive).map(([who, method, ...given]) => {
  try {
    if (method === "turn") return void (npcs[who].params[given[0]] = given[1]);
    if (method === "take_over") return npcs[who].resume(npcs[1 - who].snapshot());
    if (method === "snapshot") return npcs[who].snapshot().join(" ");
    if (method === "learn_from") return npcs[who].learnFrom(npcs[1 - who], ...given);
    return npcs[who][method.replace(/_(.)/g, (_, x) => x.toUpperCase())](...given);
  } catch (error) {
    return error.message;
  }
});
console.log(JSON.stringify(results));
