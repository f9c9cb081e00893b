// Prints the first timestamp of each of two workers.
'use strict';

const { fork } = require('child_process');

if (process.send) console.log(String(Date.now()));
else [0, 1].forEach(() => fork(__filename));
