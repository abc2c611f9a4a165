import { expect } from 'vitest';

/** Asks for fields of acme/app. */
export async function inApp(client, selection) {
  return (await client.graphql(`{ repository(owner: "acme", name: "app") { ${selection} } }`)).repository;
}

/** Runs one mutation, and gives its payload. */
export async function mutate(client, name, input, selection = 'clientMutationId') {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
  return (await client.graphql(`mutation ($input: ${type}!) { ${name}(input: $input) { ${selection} } }`, { input }))[
    name
  ];
}

/** Asserts that a call ends in GraphQL errors. Gives `{ data, errors }`. */
export async function failure(call) {
  const outcome = await call.catch((error) => error);
  expect(outcome.name, outcome.message).toBe('GraphqlResponseError');
  return outcome;
}

/** Asserts that a call is refused with one error, of a type and with a message that holds `words`. */
export async function refusedAs(call, type, words = '') {
  expect((await failure(call)).errors).toMatchObject([{ type, message: expect.stringContaining(words) }]);
}
