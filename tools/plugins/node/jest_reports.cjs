// Jest's main process and its workers time the files, outside the contexts of the tests.
'use strict';

const { realpathSync } = require('fs');
const { orderJestFilesBySize, useRealTime } = require('./durations.cjs');

/** @param {import('./scopes.cjs').Prelude} prelude */
module.exports = (prelude) => {
  if (!prelude.tell('runner-clock')) return;
  const script = realpathSync(process.argv[1]);
  if (/\/jest(-cli)?\/bin\/jest\.js$/.test(script)) orderJestFilesBySize(script);
  else if (!script.includes('/jest-worker/')) return;
  useRealTime(prelude, /\/node_modules\/(@jest\/(core|reporters)|jest-runner)\//);
};
