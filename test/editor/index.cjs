// The entry point that the editor calls, by the convention of @vscode/test-electron.
const Mocha = require("mocha");
const { resetEditor, screenshot } = require("./harness/editor.cjs");

exports.run = async function run() {
  const rootHooks = {
    async afterEach() {
      if (this.currentTest.isFailed()) await screenshot(`failed ${this.currentTest.title}`.replace(/\W+/g, "-"));
      await resetEditor();
    },
  };
  const mocha = new Mocha({ timeout: 180_000, color: false, rootHooks });
  for (const file of JSON.parse(process.env.EDITOR_TESTS)) mocha.addFile(file);

  const { passes, failures, pending } = await new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  console.log(`${passes} passed, ${failures} failed, ${pending} skipped`);
  if (failures > 0 || passes === 0) throw new Error("The editor suite failed.");
};
