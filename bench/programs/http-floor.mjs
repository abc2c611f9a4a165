// The least that any clone must do: read the request and serialise the same answer.
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';

const [payloadFile, originFile] = process.argv.slice(2);
const payload = JSON.parse(readFileSync(payloadFile, 'utf8'));

const server = createServer((request, response) => {
  request.resume().on('end', () => {
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(payload));
  });
});
server.listen(0, '127.0.0.1', () => writeFileSync(originFile, `http://127.0.0.1:${server.address().port}`));
