import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildClientSchema, isIntrospectionType, isSpecifiedScalarType, printType } from 'graphql';

export const GITHUB_SCHEMA_PACKAGE = 'node_modules/@octokit/graphql-schema';

/** Writes GitHub's GraphQL schema as one piece of SDL for each type, so that a query parses only the types it uses. */
export function writeGitHubSchema(root: string, dist: string): void {
  const text = readFileSync(join(root, GITHUB_SCHEMA_PACKAGE, 'schema.json'), 'utf8');
  const introspection = JSON.parse(text, (key, value) => (key === 'description' ? undefined : value));
  const types = Object.values(buildClientSchema(introspection.data ?? introspection).getTypeMap())
    .filter((type) => !isIntrospectionType(type) && !isSpecifiedScalarType(type))
    .map((type) => [type.name, printType(type)]);
  writeFileSync(join(dist, 'github-schema.json'), JSON.stringify(Object.fromEntries(types)));
}
