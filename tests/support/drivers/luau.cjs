// Each line on stdin is Luau source as JSON. Answers [whether it ran, the text that it returned].
const lines = require("node:readline");
const { pathToFileURL } = require("node:url");

import(pathToFileURL(require.resolve("luau-web"))).then(async ({ LuauState }) => {
  const state = await LuauState.createAsync();
  for await (const line of lines.createInterface({ input: process.stdin })) {
    try {
      const result = await state.loadstring(JSON.parse(line), "test", true)();
      console.log(JSON.stringify([true, String(result)]));
    } catch (error) {
      console.log(JSON.stringify([false, String(error)]));
    }
  }
});
