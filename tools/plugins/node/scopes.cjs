// Enters scopes for the plug-ins, and makes Node's generators start afresh in each.
'use strict';

const crypto = require('crypto');
const { syncBuiltinESMExports } = require('module');
const { replace } = require('./replace.cjs');

const { randomBytes, randomFill, randomFillSync, randomInt, randomUUID } = crypto;
const seeds = new Int32Array(3);

/** @typedef {import('../../../shim/runtimes/node_prelude.cjs').Prelude} Prelude */

/**
 * Calls back from the thread pool as Node does, but with a value that the test's thread has drawn.
 * @param {Function} callback
 * @param {unknown} value
 */
function deliver(callback, value) {
  randomFill(new Uint8Array(1), () => callback(null, value));
}

/** @param {number} range */
function drawBelow(range) {
  for (;;) {
    const value = randomBytes(6).readUIntBE(0, 6);
    if (value < 2 ** 48 - (2 ** 48 % range)) return value % range;
  }
}

// Node draws for some functions in advance, and for others on whichever thread is free.
function drawWhenAsked() {
  const uuid = () => randomUUID({ disableEntropyCache: true });
  replace(crypto, 'randomUUID', (values, native) => (values[0] === undefined ? uuid() : native()));
  replace(Object.getPrototypeOf(crypto.webcrypto), 'randomUUID', uuid);

  replace(crypto, 'randomBytes', ([size, callback], native) =>
    size > 0 && typeof callback === 'function' ? deliver(callback, randomBytes(size)) : native());

  replace(crypto, 'randomFill', (values, native) => {
    const callback = values.at(-1);
    if (typeof callback !== 'function') return native();
    return deliver(callback, Reflect.apply(randomFillSync, crypto, values.slice(0, -1)));
  });

  replace(crypto, 'randomInt', (values) => {
    const callback = typeof values.at(-1) === 'function' ? values.at(-1) : undefined;
    const bounds = values.filter((value) => value !== callback && value !== undefined);
    const [min, max] = bounds.length === 1 ? [0, ...bounds] : bounds;
    const isValid = bounds.length <= 2 && bounds.every(Number.isSafeInteger) && min < max;
    if (!isValid || max - min >= 2 ** 48) return Reflect.apply(randomInt, crypto, values);
    const value = min + drawBelow(max - min);
    return callback ? process.nextTick(callback, undefined, value) : value;
  });
  syncBuiltinESMExports();
}

class Scopes {
  /** @param {Prelude} prelude */
  constructor(prelude) {
    this.prelude = prelude;
    drawWhenAsked();
  }

  // For runners whose tests share this realm.
  takeOverMathRandom() {
    if (this.prelude.hasOwnSeed) return;
    replace(Math, 'random', (_, native) => (this.prelude.testRandom || native)());
  }

  /** @param {string[]} names A file's path, then the names of suites and a test. */
  enter(...names) {
    if (!this.prelude.tell(`enter/${names.join('::').replaceAll('\0', '')}`)) return;
    randomFillSync(seeds);
    this.prelude.testRandom = this.prelude.generator(seeds[0], seeds[1], seeds[2]);
  }

  /** @param {string[]} names */
  enterFile(...names) {
    this.prelude.tell('rewind');
    this.enter(...names);
  }
}

module.exports = { Scopes };
