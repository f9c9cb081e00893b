// Jest makes a Runtime for each test file, just before it runs the set-up files.
'use strict';

const { createRequire } = require('module');
const { getMilliseconds } = require('./durations.cjs');
const { Scopes } = require('./scopes.cjs');

/** @typedef {{ name: string, parent?: Block, duration?: number }} Block */
/** @typedef {{ name: string, test?: Block, describeBlock?: Block }} Event */
/** @typedef {{ handleTestEvent?: (event: Event, state: unknown) => unknown }} Environment */

/**
 * @param {Block | undefined} block
 * @returns {string[]}
 */
function namesOf(block) {
  return block?.parent ? [...namesOf(block.parent), block.name] : [];
}

/**
 * @param {InstanceType<typeof Scopes>} scopes
 * @param {Environment} environment
 * @param {string[]} file
 */
function watchFile(scopes, environment, file) {
  const { handleTestEvent } = environment;
  const hasRunnerClock = scopes.prelude.tell('runner-clock');
  const startTimes = new WeakMap();
  environment.handleTestEvent = (event, state) => {
    if (event.name === 'test_start') scopes.enter(...file, ...namesOf(event.test));
    if (event.name === 'run_describe_start') scopes.enter(...file, ...namesOf(event.describeBlock));
    // Jest's own handler has just set the duration from the pinned clock.
    if (hasRunnerClock && event.test) {
      if (event.name === 'test_start') startTimes.set(event.test, getMilliseconds());
      if (event.name === 'test_done') event.test.duration = getMilliseconds() - startTimes.get(event.test);
    }
    return handleTestEvent?.call(environment, event, state);
  };
  scopes.enterFile(...file);
}

/** @param {import('./scopes.cjs').Prelude} prelude */
module.exports = (prelude) => {
  // A test's own child process inherits the variable that led here.
  const runner = Object.keys(require.cache).find((path) => path.includes('/jest-runner/build/'));
  if (!runner) return;
  const methods = createRequire(runner)('jest-runtime').default.prototype;
  const scopes = new Scopes(prelude);
  const seen = new WeakSet();

  /** @param {any} runtime Its fields are private, so they are checked. */
  function notice(runtime) {
    if (seen.has(runtime)) return;
    seen.add(runtime);
    const { _config: config, _environment: environment, _testPath: path } = runtime;
    if (!environment || !path) return void prelude.tell('unknown-runner/jest');
    const project = config?.displayName ? [`(${config.displayName.name})`] : [];
    watchFile(scopes, environment, [path, ...project]);
  }

  // One of these comes before any of the file's code.
  for (const name of ['unstable_shouldLoadAsEsm', 'getSourceMaps']) {
    methods[name] = new Proxy(methods[name], {
      apply(method, runtime, values) {
        notice(runtime);
        return Reflect.apply(method, runtime, values);
      },
    });
  }
};
