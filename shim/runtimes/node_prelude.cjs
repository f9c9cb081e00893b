// Loaded into each Node process and worker, before the program. See javascript.h.
'use strict';

// V8 seeds Math.random on first use, from a generator that each new symbol also draws from. By then
// the value would depend on which modules were loaded, and so on whether the output is a terminal.
const hasOwnSeed = process.execArgv.some((option) => /^--random.seed/.test(option));
const contextSeed = hasOwnSeed ? 0 : Math.random() * 2 ** 32;

const { basename, join } = require('path');
const vm = require('vm');
const { sendRequest: tell, watchTimers } = require('./timers_prelude.cjs');

// Not as text, for which test runners load and search their source maps.
/**
 * @param {number} limit
 * @returns {NodeJS.CallSite[]}
 */
function callers(limit = 100) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {(error: Error, sites: NodeJS.CallSite[]) => unknown} */
  const asTheyAre = (_, sites) => sites;
  if (!Reflect.set(Error, 'prepareStackTrace', asTheyAre)) return [];
  try {
    Reflect.set(Error, 'stackTraceLimit', limit);
    const { stack } = new Error();
    return Array.isArray(stack) ? stack : [];
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
}

/** @returns {string[]} */
function callingFiles() {
  const names = callers().map((site) => site.getFileName() || '');
  return names.filter((name) => /^(?!node:).*\//.test(name) && !name.startsWith(__dirname));
}

const script = process.argv[1] || '';
const isJest = /jest/.test(script);
const isVitest = !!process.env.VITEST || basename(script).startsWith('vitest');

// Jest redraws its report on timers of its own, which would move the clock in the middle of a test.
// Tests run in another realm, so their callbacks are told apart without the cost of a stack.
/** @param {unknown} callback */
function redrawsReport(callback) {
  if (!isJest || !(callback instanceof Function)) return false;
  return callingFiles().some((file) => /@jest.reporters/.test(file));
}

// So do Vitest and Vite. A timer that a test asks it for has the test in its stack.
function isVitestsOwn() {
  const files = isVitest ? callingFiles() : [];
  return files.length > 0 && files.every((file) => /node_modules\/@?vite(st)?\//.test(file));
}

/**
 * The sfc32 generator.
 * @param {number} a
 * @param {number} b
 * @param {number} c
 * @returns {() => number}
 */
function generator(a, b, c) {
  let count = 1;
  const word = () => {
    const result = (a + b + count++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result >>> 0;
  };
  return () => {
    while (count < 16) word(); // Most tests never draw, so it is stirred only now.
    return ((word() >>> 11) * 2 ** 32 + word()) / 2 ** 53;
  };
}

// What the plug-ins are given. While a test has a generator, every context draws from it.
const prelude = {
  tell,
  callers,
  generator,
  hasOwnSeed,
  path: __filename,
  directory: __dirname,
  testRandom: /** @type {(() => number) | undefined} */ (undefined),
};
/** @typedef {typeof prelude} Prelude */

const plugins = new Set();

/** @param {string} runner */
function plugIn(runner) {
  if (plugins.has(runner) || !tell('plugins')) return;
  plugins.add(runner);
  const folder = join(__dirname, 'plugins');
  try {
    require(join(folder, `${runner}.cjs`))(prelude);
  } catch {
    tell(`unknown-runner/${runner}`);
  }
  for (const path in require.cache) if (path.startsWith(folder)) delete require.cache[path];
}

// The same goes for other contexts, such as those of Jest, but they are made too late to be seeded
// early. So each gets a generator of ours, keyed by its place in line.
function watchContexts() {
  // A sandbox that hides Math, or brings its own, is left alone.
  const install = `(draw) => {
    try {
      if (Math instanceof ({}).constructor) Math.random = { random: () => draw() }.random;
    } catch {}
  }`;
  let contexts = 0;
  vm.createContext = new Proxy(vm.createContext, {
    apply(create, self, values) {
      // However Jest was started, this is how it begins each test file.
      if (process.env.JEST_WORKER_ID) plugIn('jest');
      const context = Reflect.apply(create, self, values);
      if (hasOwnSeed) return context;
      const own = generator(0, contextSeed | 0, ++contexts);
      // Compiled inside the context, so that no object of this realm is handed to it.
      vm.runInContext(install, context)(() => (prelude.testRandom || own)());
      return context;
    },
  });
}

watchContexts();
watchTimers((callback) => redrawsReport(callback) || isVitestsOwn());
if (isJest) plugIn('jest_reports');
if (isVitest) plugIn('vitest');
if (process.env.NODE_TEST_CONTEXT || /test|spec/i.test(script)) plugIn('node_test');
delete require.cache[__filename];
