import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../model/errors.js';
import { readConversation } from './conversation.js';
import { markLines } from './lines.js';
import { outlineOf, sectionsNamed } from './sections.js';

function read(text) {
  const outline = outlineOf(markLines(`# T\n## Conversation\n${text}\n`, 0).lines);
  return readConversation(sectionsNamed(outline, 'conversation'), 'Refund me.', 's.md').value;
}

test.each([
  '- Yes.\n- Thanks',
  '\n* "Yes."\n\n* “Thanks”\n\n---',
  '1. Yes.\n2. Thanks',
  '2) Yes.\n3) Thanks <!-- the last -->',
  'User: Yes.\nuser: "Thanks"',
  '**User:** Yes.\n\n**Customer**: Thanks',
  '- User: Yes.\n- User: Thanks',
  'Turn 2: Yes.\nTurn 3 (user): Thanks',
  '### Turn 2\nYes.\n\n### Turn 3\n\nUser: Thanks',
  'User:\nYes.\n\nUser:\n> Thanks',
  '"Yes."\n"Thanks"',
  '> Yes.\n\n> Thanks',
  '  - Yes.\n  - Thanks',
])('%j is two turns', (text) => {
  expect(read(text)).toEqual({ laterTurns: ['Yes.', 'Thanks'] });
});

test.each([
  ['- These:\n  - ch_1\n  - ch_2\n\n  Both.\n- Bye', 'These:\n- ch_1\n- ch_2\n\nBoth.'],
  ['User: These:\n- ch_1\n- ch_2\nUser: Bye', 'These:\n- ch_1\n- ch_2'],
  ['### Turn 2\nOne.\n\nTwo:\n- a\n### Turn 3\nBye', 'One.\n\nTwo:\n- a'],
  ['- See\n  ```\n  User: x\n  ```\n- Bye', 'See\n```\nUser: x\n```'],
  ['> A long\n> line\n\n> Bye', 'A long\nline'],
  ['- "a" or "b"\n- Bye', '"a" or "b"'],
])('%j keeps a turn together', (text, first) => {
  expect(read(text)).toEqual({ laterTurns: [first, 'Bye'] });
});

test.each([
  ['Persona: Dana, in a hurry.\n- She agrees.', 'Dana, in a hurry.\n- She agrees.', 8],
  ['max-turns: 3\n\n**Persona:**\nDana', 'Dana', 3],
  ['You are Dana.\n\nMax turns: 4', 'You are Dana.', 4],
  ['The user is impatient.', 'The user is impatient.', 8],
])('%j describes a user', (text, persona, mostTurns) => {
  expect(read(text)).toEqual({ persona, mostTurns });
});

test.each([
  ['', 'is empty'],
  ['Yes, go ahead.', 's.md:3: this line could be a turn, or a description'],
  ['You are right, go ahead.', 'could be a turn, or a description'],
  ['- Yes.\n\nThen she leaves.', 's.md:5: this line could be'],
  ['"Yes."\nThen she leaves.', 's.md:4: this line could be'],
  ['- The user is impatient', 'describes the user'],
  ['- You are an impatient customer', 'describes the user'],
  ['- Yes.\nPersona: Dana', 'among scripted turns'],
  ['Persona: Dana\nUser: Yes.', 'a scripted turn, in the description'],
  ['The user then says:\n- Yes.', 'could be a turn, or a description'],
  ['Agent: Sure?\nUser: Yes.', 'cannot be scripted'],
  ['Turn 1: Yes.', 'this is turn 2, not turn 1'],
  ['1. Refund me.\n2. Yes.', 'repeats the Prompt'],
  ['- Yes.\n-', 'this turn is empty'],
  ['- Yes.\nmax-turns: 3', 'these turns are scripted'],
  ['Persona: Dana\nmax-turns: 1', 'from 2 to 100'],
  ['Persona:', 'not described'],
])('%j is refused', (text, reason) => {
  expect(() => read(text)).toThrow(reason);
});

test('no line is dropped without an error', () => {
  const lead = fc.constantFrom(
    '- ',
    '1. ',
    'User: ',
    'User:\n',
    '> ',
    '  ',
    '  - ',
    '',
    '\n',
    'Persona: ',
    '### Turn 2\n',
  );
  fc.assert(
    fc.property(fc.array(lead, { minLength: 1, maxLength: 6 }), (leads) => {
      let kept = '';
      try {
        kept = JSON.stringify(read(leads.map((each, index) => `${each}word${index}`).join('\n')));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        return;
      }
      for (const index of leads.keys()) expect(kept).toContain(`word${index}`);
    }),
    { seed: 5, numRuns: 1000 },
  );
});
