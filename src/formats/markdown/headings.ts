import { distance } from 'fastest-levenshtein';

/** Each section's headings. Messages use the first. */
const HEADINGS = {
  setup: ['Setup', 'Context', 'Initial State'],
  prompt: ['Prompt', 'Task', 'Instruction', 'Instructions', 'Request'],
  conversation: ['Conversation'],
  expectedBehavior: [
    'Expected Behavior',
    'Expected Behaviour',
    'Behavior',
    'Behaviour',
    'Judge Notes',
    'Evaluation Notes',
  ],
  criteria: ['Success Criteria', 'Success', 'Criteria', 'Checks', 'Assertions', 'Acceptance Criteria'],
  config: ['Config', 'Configuration'],
  seedState: ['Seed State'],
};

export type SectionName = keyof typeof HEADINGS;

/** A heading with one of these words is meant to count, so passing over it would lose something. */
const TELLING_WORDS: [RegExp, SectionName][] = [
  [/\b(criteri\w*|checks?|assert\w*)\b/i, 'criteria'],
  [/\b(config\w*|settings)\b/i, 'config'],
  [/\b(seeds?)\b/i, 'seedState'],
  [/\b(expect\w*|behaviou?rs?)\b/i, 'expectedBehavior'],
  [/\b(prompts?|instructions?|task)\b/i, 'prompt'],
  [/\bset ?up\b/i, 'setup'],
  [/\b(conversations?|turns|persona|dialog(ue)?|(played|simulated) user)\b/i, 'conversation'],
];

const REMARKS =
  /\b(what (this|it) (tests|checks|covers)|notes?|remarks?|comments|description|overview|summary|about|purpose|why|rationale|motivation|background|references|links|see also|todo|history|changelog)\b/i;

/** "Notes on the seed" is about a section, and is none. */
const ABOUT_A_SECTION = /^(why|about|(notes?|remarks?) (on|about)|what (this|it))\b/i;

const SECTIONS = new Map(
  Object.entries(HEADINGS).flatMap(([section, headings]) =>
    headings.map((heading) => [lettersOf(heading), section as SectionName]),
  ),
);

/** Case, spacing, numbering, bold and a trailing colon make no difference to a heading. */
export function lettersOf(heading: string): string {
  return heading.toLowerCase().replace(/\P{L}/gu, '');
}

export function sectionNamed(heading: string): SectionName | undefined {
  return SECTIONS.get(lettersOf(heading));
}

export function headingOf(section: SectionName): string {
  return HEADINGS[section][0] as string;
}

/** Whether an unknown heading is plainly meant for people alone. */
export function isForRemarks(heading: string): boolean {
  return REMARKS.test(heading);
}

/** The section that an unknown heading was probably meant to be. */
export function sectionResembling(heading: string): SectionName | undefined {
  const letters = lettersOf(heading);
  for (const [known, section] of SECTIONS) {
    const isReordered = letters.length === known.length && [...letters].sort().join() === [...known].sort().join();
    if (isReordered || distance(letters, known) <= Math.max(1, Math.floor(known.length / 4))) return section;
  }
  if (ABOUT_A_SECTION.test(heading)) return undefined;
  return TELLING_WORDS.find(([pattern]) => pattern.test(heading))?.[1];
}
