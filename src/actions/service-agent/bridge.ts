// Runs in the sandbox, whose ports we cannot reach. A Unix socket is a file, so it can be reached from outside.
// Its arguments are the socket's path and the service's port.
import { createServer } from 'node:net';
import { splice } from '../../world/routing/sockets.js';
import { dialLoopback } from './dial.js';

const [path, port] = process.argv.slice(2);

createServer(async (outside) => {
  outside.on('error', () => {});
  const service = await dialLoopback(Number(port));
  if (!service) return outside.destroy();
  // This byte says that the service has accepted.
  outside.write('+');
  return splice(outside, service);
}).listen(path);
