// Node's server refreshes its Date header on a timer of its own. Prints how far the clock moved
// during a second of requests, and then during a child's timeout.
'use strict';

const { spawnSync } = require('child_process');
const http = require('http');

const server = http.createServer((_, reply) => reply.end()).listen(0, '127.0.0.1', async () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  const start = Date.now();
  for (const end = performance.now() + 1200; performance.now() < end; ) {
    await new Promise((resolve) => http.get(url, (reply) => reply.resume().on('end', resolve)));
  }
  console.log(String(Date.now() - start));
  spawnSync('sleep', ['60'], { timeout: 100 });
  console.log(String(Date.now() - start >= 50));
  process.exit(0);
});
