// Vitest's main process picks the seed for shuffling, and its workers run the tests.
'use strict';

const { randomInt } = require('crypto');
const vm = require('vm');
const threads = require('worker_threads');
const { replace } = require('./replace.cjs');
const { Scopes } = require('./scopes.cjs');

/** @typedef {import('./scopes.cjs').Prelude} Prelude */
/** @typedef {{ name: string, suite?: Task, filepath?: string }} Task */
/** @typedef {{ filepath?: string, current?: Task, config?: { name?: string } }} WorkerState */

/**
 * Unless it is given one, the seed is the time at which the configuration is read.
 * @param {Prelude} prelude
 */
function seedShuffle(prelude) {
  const seed = randomInt(2 ** 31);
  replace(Date, 'now', (_, native) => {
    const caller = prelude.callers(8).find((site) => site.getFileName()?.includes('node_modules'));
    return /^resolve\w*Config.*\/vitest\/dist\//.test(String(caller)) ? seed : native();
  });
}

/**
 * A worker thread that is given options of its own would start without the prelude.
 * @param {Prelude} prelude
 */
function passPreludeToThreads(prelude) {
  threads.Worker = new Proxy(threads.Worker, {
    construct(target, [script, options], subclass) {
      const execArgv = options?.execArgv && ['--require', prelude.path, ...options.execArgv];
      return Reflect.construct(target, [script, { ...options, execArgv }], subclass);
    },
  });
}

/**
 * @param {Task | undefined} task
 * @returns {string[]}
 */
function namesOf(task) {
  return task && !task.filepath ? [...namesOf(task.suite), task.name] : [];
}

/**
 * @template {keyof WorkerState} Name
 * @param {WorkerState} state
 * @param {Name} name
 * @param {() => void} onChange
 */
function watchField(state, name, onChange) {
  let value = state[name];
  Object.defineProperty(state, name, {
    configurable: true,
    enumerable: true,
    get: () => value,
    set(newValue) {
      const hasChanged = newValue !== value;
      value = newValue;
      if (hasChanged && value) onChange();
    },
  });
}

/**
 * @param {InstanceType<typeof Scopes>} scopes
 * @param {WorkerState} state
 */
function watchState(scopes, state) {
  const file = () => [state.filepath || '', ...(state.config?.name ? [`(${state.config.name})`] : [])];
  watchField(state, 'filepath', () => scopes.enterFile(...file()));
  watchField(state, 'current', () => scopes.enter(...file(), ...namesOf(state.current)));
  if (state.filepath) scopes.enterFile(...file());
}

/**
 * A worker publishes its state, with the current file and test, before it evaluates any module.
 * @param {Prelude} prelude
 */
function watchWorker(prelude) {
  /** @type {InstanceType<typeof Scopes> | undefined} */
  let scopes;
  /** @type {WorkerState | undefined} */
  let watched;
  for (const evaluate of ['runInThisContext', 'runInContext']) {
    replace(vm, evaluate, (_, native) => {
      const state = Reflect.get(globalThis, '__vitest_worker__');
      if (!state || state === watched) return native();
      if (!scopes) (scopes = new Scopes(prelude)).takeOverMathRandom();
      watchState(scopes, (watched = state));
      return native();
    });
  }
}

/** @param {Prelude} prelude */
module.exports = (prelude) => {
  watchWorker(prelude);
  if (!threads.isMainThread || !/\/vitest(\.mjs)?$/.test(process.argv[1])) return;
  if (prelude.tell('runner-clock')) {
    const { orderVitestFilesBySize, useRealTime } = require('./durations.cjs');
    useRealTime(prelude, /\/node_modules\/@?vite(st)?\//);
    orderVitestFilesBySize();
  }
  seedShuffle(prelude);
  passPreludeToThreads(prelude);
};
