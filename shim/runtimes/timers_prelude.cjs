// Reports each timer that runs to the library. See javascript.h. Deno and Bun load this file
// directly, and Node through node_prelude.cjs.
'use strict';

const { existsSync } = require('node:fs');
const timers = require('node:timers');

// Taken before any test can replace them with fakes.
const { now } = Date;
const { setImmediate } = timers;

/**
 * @typedef {{ _idleTimeout: number, _repeat: unknown, hasRef(): boolean,
 *   [key: symbol]: unknown }} Timer
 */

/**
 * @param {string} request
 * @returns {boolean}
 */
function sendAsNumbers(request) {
  const { isatty } = require('node:tty');
  const marker = 0x5e << 24;
  for (let index = 0; index < request.length; index += 3) {
    const [a, b, c] = [0, 1, 2].map((offset) => request.charCodeAt(index + offset));
    isatty(marker | a | (b << 8) | (c << 16));
  }
  return isatty(marker);
}

/**
 * The answer is also false if a test has mocked the file system.
 * @type {(request: string) => boolean}
 */
const sendRequest =
  'Deno' in globalThis ? sendAsNumbers : (request) => existsSync(`/dev/null/seedpin/${request}`);

/**
 * Microseconds since the run began. Unlike the date, that neither ticks nor follows `advance`.
 * @param {number} delay In milliseconds.
 */
function getDueTime(delay) {
  return (sendRequest('peek') ? now() : 0) + Math.ceil(delay * 1000);
}

/** @type {unknown} */
let tentativeTimer;

/**
 * A timer that repeats, or that does not keep the process alive, may be a heartbeat. Its time is
 * tentative: it counts only if its callback reads the clock, ends a connection or clears the timer.
 * What it writes to a pipe or socket carries the time too.
 * @param {unknown} timer
 * @param {unknown} dueTime
 * @param {boolean} isTentative
 */
function reportExpiry(timer, dueTime, isTentative) {
  tentativeTimer = isTentative ? timer : undefined;
  sendRequest(`${isTentative ? '~' : ''}${dueTime}`);
}

/** @param {unknown} timer */
function reportCleared(timer) {
  if (timer === tentativeTimer) sendRequest('confirm');
}

/** @returns {Timer} */
function makeSampleTimer() {
  const timer = timers.setTimeout(() => {}, 2 ** 30);
  timers.clearTimeout(timer);
  return /** @type {Timer} */ (/** @type {unknown} */ (timer));
}

/**
 * In Node and Deno every kind of timeout, a socket's included, is one class. It sets `_idleStart`
 * when one is scheduled, and calls `_onTimeout` when it is due. Neither is public, so both are
 * checked first.
 * @param {(callback: unknown) => boolean} isIgnored
 * @returns {boolean}
 */
function watchTimeoutClass(isIgnored) {
  const sample = makeSampleTimer();
  const fields = ['_idleStart', '_idleTimeout', '_onTimeout'];
  if (!fields.every((name) => Object.hasOwn(sample, name))) return false;

  const start = Symbol('start');
  const due = Symbol('due');
  const callback = Symbol('callback');
  const ignored = Symbol('ignored');

  /**
   * @this {Timer}
   * @param {unknown[]} values
   */
  function fire(...values) {
    if (!this[ignored]) reportExpiry(this, this[due], !!this._repeat || !this.hasRef());
    if (!this[ignored] && this._repeat) this[due] = getDueTime(this._idleTimeout);
    return Reflect.apply(/** @type {Function} */ (this[callback]), this, values);
  }

  Object.defineProperties(Object.getPrototypeOf(sample), {
    _idleStart: {
      configurable: true,
      get() {
        return this[start];
      },
      set(value) {
        this[start] = value;
        if (value !== null && !this[ignored]) this[due] = getDueTime(this._idleTimeout);
      },
    },
    _onTimeout: {
      configurable: true,
      get() {
        return typeof this[callback] === 'function' ? fire : this[callback];
      },
      set(value) {
        if (value === fire) return;
        this[callback] = value;
        // Node also sets null, first and when the timer is cleared.
        if (typeof value !== 'function') reportCleared(this);
        else if (isIgnored(value)) this[ignored] = true;
      },
    },
  });
  return due in makeSampleTimer();
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(native: Function, values: any[]) => unknown} replacement
 */
function wrapFunction(owner, name, replacement) {
  owner[name] = new Proxy(owner[name], {
    apply: (native, self, values) => replacement(native.bind(self), values),
  });
}

// Bun's timers are native objects, so the functions that make them are wrapped.
function watchTimerFunctions() {
  const nativeTimeout = timers.setTimeout;
  process.execArgv = process.execArgv.filter((option) => !option.endsWith(__filename));
  /** @param {unknown} delay */
  const normalize = (delay) => (Number(delay) >= 1 && Number(delay) < 2 ** 31 ? Number(delay) : 1);

  /** @type {(timer: unknown, dueTime: number) => void} */
  const reportTentatively = (timer, dueTime) => {
    reportExpiry(timer, dueTime, true);
    setImmediate(() => sendRequest('discard')); // The library does not see Bun's loop turn.
  };

  /** @type {(repeats: boolean) => (native: Function, values: any[]) => unknown} */
  const makeScheduler = (repeats) => (native, values) => {
    const [callback, delay, ...rest] = values;
    if (typeof callback !== 'function') return native(...values);
    let dueTime = getDueTime(normalize(delay));
    /**
     * @this {unknown}
     * @param {unknown[]} parameters
     */
    function fire(...parameters) {
      if (repeats || !timer.hasRef()) reportTentatively(timer, dueTime);
      else reportExpiry(timer, dueTime, false);
      dueTime = getDueTime(normalize(delay));
      return Reflect.apply(callback, this, parameters);
    }
    const timer = native(fire, delay, ...rest);
    return timer;
  };
  for (const owner of [globalThis, timers]) {
    wrapFunction(owner, 'setTimeout', makeScheduler(false));
    wrapFunction(owner, 'setInterval', makeScheduler(true));
    for (const name of ['clearTimeout', 'clearInterval']) {
      wrapFunction(owner, name, (native, values) => (reportCleared(values[0]), native(...values)));
    }
  }

  /** @type {(native: Function, values: any[]) => unknown} */
  const sleep = (native, values) => {
    const dueTime = getDueTime(values[0] instanceof Date ? +values[0] - now() : values[0] || 0);
    return native(...values).finally(() => {
      if (!values[2]?.signal?.aborted) reportExpiry(undefined, dueTime, false);
    });
  };
  wrapFunction(Reflect.get(globalThis, 'Bun'), 'sleep', sleep);
  wrapFunction(require('node:timers/promises'), 'setTimeout', sleep);
  wrapFunction(AbortSignal, 'timeout', (native, values) => {
    const dueTime = getDueTime(values[0]);
    nativeTimeout(() => reportTentatively(undefined, dueTime), values[0]).unref();
    return native(...values);
  });
  return true;
}

// Deno's has a timer of another kind. It counts once the program learns that it has expired.
function watchAbortSignals() {
  wrapFunction(AbortSignal, 'timeout', (native, values) => {
    const dueTime = getDueTime(values[0]);
    const signal = native(...values);
    const report = () => signal.aborted && reportExpiry(undefined, dueTime, false);
    const getReason = () => (report(), Reflect.get(AbortSignal.prototype, 'reason', signal));
    wrapFunction(signal, 'addEventListener', (add, parameters) => {
      add('abort', report, { once: true, signal: parameters[2]?.signal });
      return add(...parameters);
    });
    wrapFunction(signal, 'removeEventListener', (remove, parameters) => {
      remove('abort', report);
      return remove(...parameters);
    });
    return Object.defineProperty(signal, 'reason', { get: getReason });
  });
}

/** @param {(callback: unknown) => boolean} isIgnored */
function watchTimers(isIgnored) {
  const isWatching = 'Bun' in globalThis ? watchTimerFunctions() : watchTimeoutClass(isIgnored);
  if (isWatching && 'Deno' in globalThis) watchAbortSignals();
  sendRequest(isWatching ? 'timers' : 'loaded');
}

if ('Deno' in globalThis || 'Bun' in globalThis) {
  watchTimers(() => false);
  wrapFunction(Atomics, 'wait', (native, values) => {
    const dueTime = getDueTime(values[3]);
    const result = native(...values);
    if (result === 'timed-out') reportExpiry(undefined, dueTime, false);
    return result;
  });
}
delete require.cache[__filename];

module.exports = { sendRequest, watchTimers };
