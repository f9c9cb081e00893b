// A runner times its work with Date.now. On the pinned clock that would report no time at all, and
// its readings would move the clock by a number of ticks that depends on scheduling.
'use strict';

const { statSync } = require('fs');
const { createRequire } = require('module');
const { replace } = require('./replace.cjs');

/** @typedef {import('./scopes.cjs').Prelude} Prelude */

// Taken before any test can replace it with a fake.
const getNanoseconds = process.hrtime.bigint;

/** @returns {number} */
function getMilliseconds() {
  return Number(getNanoseconds() / 1000000n);
}

/**
 * Gives the code in files that match `runnerPattern` a date that advances in real time.
 * @param {Prelude} prelude
 * @param {RegExp} runnerPattern
 */
function useRealTime(prelude, runnerPattern) {
  const offset = Date.now() - getMilliseconds();
  replace(Date, 'now', (_, native) => {
    const files = prelude.callers(8).map((site) => site.getFileName() || '');
    const caller = files.find((file) => !file.startsWith(prelude.directory));
    return runnerPattern.test(caller || '') ? offset + getMilliseconds() : native();
  });
}

/**
 * Runners start with the files that took longest last time, and with the largest if they have no
 * record. Given this in place of a duration, they choose one order in every run.
 * @param {string} path
 */
function getStandInDuration(path) {
  return (statSync(path, { throwIfNoEntry: false })?.size || 0) / 1e6;
}

/** @param {string} script Jest's own. */
function orderJestFilesBySize(script) {
  const path = ['jest-cli', 'jest-config', '@jest/test-sequencer'].reduce(
    (from, name) => createRequire(from).resolve(name),
    script,
  );
  const methods = require(path).default.prototype;
  replace(methods, 'time', ([test], native) =>
    native() === undefined ? undefined : getStandInDuration(test.path));
}

function orderVitestFilesBySize() {
  const entry = /"(?:[^":]*:)?([^"]*)"[:,]\{[^{}]*?"duration":([\d.e+-]+)/g;
  /** @type {(text: string, path: string, duration: string) => string} */
  const rewrite = (text, path, duration) =>
    text.slice(0, -duration.length) + getStandInDuration(path);
  replace(require('fs').promises, 'readFile', ([path], native) =>
    /[/.]vite.*\/results\.json$/.test(String(path))
      ? /** @type {Promise<unknown>} */ (native()).then((text) =>
          typeof text === 'string' ? text.replace(entry, rewrite) : text)
      : native());
}

module.exports = { getMilliseconds, orderJestFilesBySize, orderVitestFilesBySize, useRealTime };
