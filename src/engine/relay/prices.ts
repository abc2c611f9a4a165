import { calcPrice, type PriceOptions } from '@pydantic/genai-prices';
import type { Price } from '../../model/model-calls.js';
import type { Tokens } from '../../system/models/tap.js';

/** What a call cost in US dollars, or undefined when its model has no known price. */
export function costOf(tokens: Tokens, model: string, url: string, own: Record<string, Price>): number | undefined {
  const { input, output, cacheRead, cacheWrite } = tokens;
  if (Object.hasOwn(own, model)) {
    const price = own[model] as Price;
    const cached = cacheRead * (price.cachedInput ?? price.input);
    return ((input - cacheRead) * price.input + cached + output * price.output) / 1e6;
  }
  const usage = {
    // The library throws when the parts come to more than the whole.
    input_tokens: Math.max(input, cacheRead + cacheWrite),
    output_tokens: output,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
  };
  // Behind a gateway the name has to tell the provider, and the names of OpenAI's embedding models do not.
  const searches: PriceOptions[] = [{ providerApiUrl: url }, {}, { providerId: 'openai' }];
  for (const search of searches) {
    const found = calcPrice(usage, model, search);
    if (found?.model_price.input_mtok !== undefined) return found.total_price;
  }
  return undefined;
}
