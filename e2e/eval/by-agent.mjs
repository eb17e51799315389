// Plays a Playwright solution as a model would: what it reads comes from the tab, and each thing that
// it does becomes one of the agent's actions. A form takes one action for each field.
import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { outline } from "../actions/driver.mjs";

/** A reply for the stand-in station, which ends with the solution's answer. `writes` gets the actions that change something. */
export async function* byAgent(station, tab, solve, writes) {
  const calls = new PassThrough({ objectMode: true });
  async function act(name, params) {
    if (name !== "get_elements") writes.push(name);
    const { output, error } = await new Promise((done) => calls.write({ action: `browser_${name}`, params, done }));
    assert.equal(error, undefined);
    return output;
  }
  const answer = Promise.resolve(solve(delegating(tab, tab, act))).catch((error) => `The script failed: ${error.stack}`).finally(() => calls.end());
  for await (const { done, ...call } of calls) {
    yield call;
    done(station.results.at(-1));
  }
  const said = await answer;
  yield typeof said === "string" ? said : "Done.";
}

function delegating(target, tab, act) {
  const at = () => addressOf(target, tab, act);
  const instead = {
    goto: (url) => act("navigate", { url }),
    click: async () => act("click", await at()),
    fill: async (text) => act("type", { ...(await at()), text }),
    selectOption: async (options) => act("select", { ...(await at()), options }),
    setChecked: async (state) => (await target.isChecked()) === state || instead.click(),
  };
  const passOn = (name) => (...given) => {
    const result = target[name](...given);
    return result instanceof Promise ? result : delegating(result, tab, act);
  };
  return new Proxy({}, { get: (_, name) => instead[name] ?? passOn(name) });
}

/** Its index, by its role, its name and its place among its namesakes. A drawn control has neither, and is pointed at. */
async function addressOf(locator, tab, act) {
  const [, role, quoted] = /^- '?(?!text:)(\w+)(?: ("(?:[^"\\]|\\.)*"))?/.exec(await locator.ariaSnapshot()) ?? [];
  if (!role) {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  }
  const name = quoted && JSON.parse(quoted);
  const nth = await tab.getByRole(role, { name, exact: true }).evaluateAll((all, own) => all.indexOf(own), await locator.elementHandle());
  const { controls, text } = outline((await act("get_elements")).elements);
  const found = controls.filter((it) => it.role === role && (!name || it.name === name))[nth];
  assert.ok(found, `no ${role} ${quoted} in ${text}`);
  return { index: found.index };
}
