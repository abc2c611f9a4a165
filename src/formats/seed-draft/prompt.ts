import type { JudgeSpec } from '../../model/plan.js';
import { labelOf } from '../../model/state.js';
import { objectSchemaOf } from '../../world/mcp/json-schema.js';
import { seedersOf } from '../../world/seeding.js';
import type { SeededWorld } from '../../world/world.js';

const MOST_LISTED_RECORDS = 30;

export const INSTRUCTIONS = `You write the starting data of a test in which an AI agent works on simulated services. \
Turn the Setup prose into Seed State.

Seed State is one JSON object, keyed by service and then by collection, with a list of entries under each: \
{"<service>": {"<collection>": [{…}]}}.
- Use only the services, collections and fields in the schemas. Leave out a field that Setup does not call for: it \
gets a default.
- Write every record that Setup describes, in the numbers that it gives, with its names, ids and amounts exactly. \
Invent plain, realistic details only where a record needs them.
- Describe the world before the agent starts. Do none of the agent's task.
- Write a time that Setup gives as an age in relative form, such as "-120d" (s, m, h, d, w, y), so that it stays true.
- Your entries are added to the records that exist already.

Reply with the JSON and nothing else.`;

export function promptFor({ task, setup }: JudgeSpec, world: SeededWorld): string {
  const schemas = world.definitions.flatMap((definition) =>
    seedersOf(definition).map(
      (seeder) => `${definition.name}.${seeder.key}: ${JSON.stringify(objectSchemaOf(seeder.schema()))}`,
    ),
  );
  return [
    `# Schema of one entry, for each collection\n${schemas.join('\n')}`,
    `# Records that exist already\n${existingRecords(world).join('\n') || 'None.'}`,
    `# The agent's task\n${task}`,
    `# Setup\n${setup}`,
  ].join('\n\n');
}

function existingRecords(world: SeededWorld): string[] {
  return Object.entries(world.snapshot()).flatMap(([clone, collections]) =>
    Object.entries(collections)
      .filter(([, { derived, rows }]) => !derived && rows.length > 0)
      .map(([name, collection]) => {
        const labels = collection.rows.slice(0, MOST_LISTED_RECORDS).map((row) => labelOf(collection, row));
        const more = collection.rows.length - labels.length;
        return `${clone}.${name}: ${labels.join('; ')}${more > 0 ? `; and ${more} more` : ''}`;
      }),
  );
}
