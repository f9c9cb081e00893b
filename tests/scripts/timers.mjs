// Prints the milliseconds since its start after each kind of timer, in Node, Deno or Bun.
import { setTimeout as delay } from 'node:timers/promises';

const start = Date.now();
const printElapsed = () => console.log(String(Date.now() - start));
const isBefore = (end) => performance.now() < end;
const heartbeat = setInterval(() => {}, 7);

const overrun = new Promise((resolve) => setTimeout(resolve, 37));
for (const end = performance.now() + 60; isBefore(end); );
await overrun;
printElapsed();

await delay(23);
printElapsed();

await new Promise((resolve) => {
  let count = 0;
  const interval = setInterval(() => ++count === 3 && resolve(clearInterval(interval)), 10);
});
await new Promise(setImmediate);
printElapsed();

await new Promise((resolve) => AbortSignal.timeout(20).addEventListener('abort', resolve));
printElapsed();

Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
printElapsed();

// Neither the heartbeat nor the collector moves the clock.
let rows = [];
for (let index = 0; index < 2e6; index++) if (rows.push({ index }) > 2e5) rows = [];
await delay(5);
printElapsed();
clearInterval(heartbeat);
