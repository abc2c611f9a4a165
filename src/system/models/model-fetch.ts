import type { Variables } from './choose-model.js';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

/** A `fetch` for one endpoint. It goes by way of the user's proxy, which Node's own ignores. */
export async function fetchFor(url: string, variables: Variables): Promise<typeof fetch> {
  const httpProxy = variables.http_proxy || variables.HTTP_PROXY;
  const httpsProxy = variables.https_proxy || variables.HTTPS_PROXY;
  // A redirect would carry a key in `x-api-key` along to any host.
  const redirect = 'manual';
  if (!(httpProxy || httpsProxy) || LOOPBACK.test(URL.parse(url)?.hostname ?? '')) {
    return (input, init) => fetch(input, { ...init, redirect });
  }
  const { default: undici } = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy: withScheme(httpProxy),
    httpsProxy: withScheme(httpsProxy),
    noProxy: variables.no_proxy || variables.NO_PROXY || '',
  });
  // The library's types are those of Node's `fetch`, from another version of the same package.
  const proxied = undici.fetch as unknown as (input: unknown, init: object) => Promise<Response>;
  return (input, init) => proxied(input, { ...init, redirect, dispatcher });
}

/** curl takes `proxy:3128`, so people write it. */
function withScheme(proxy = ''): string {
  return proxy === '' || proxy.includes('://') ? proxy : `http://${proxy}`;
}
