/** Finds what would be passed over, or reach the wrong reader, without a word. */
import type { Problem } from '../../model/errors.js';
import { ANNOTATION, keysBySpelling } from '../keys.js';
import { SETTING_KEYS } from '../settings.js';
import { plainName } from '../values.js';
import { isTaggedCriterion } from './criteria.js';
import { headingOf, isForRemarks, lettersOf, type SectionName, sectionNamed, sectionResembling } from './headings.js';
import { BULLET } from './inline.js';
import type { Line } from './lines.js';
import type { Outline, Section } from './sections.js';

const BOLD_LINE = /^\s*(\*\*|__)([^*_]+)\1:?\s*$/;
const BARE_SETTING = /^([a-z][\w-]*):\s+\S/;
const SETTINGS = keysBySpelling(SETTING_KEYS);
const FOR_REMARKS = 'For remarks that no run reads, use "## Notes".';

export function findMisplaced({ sections }: Outline): Problem[] {
  const present = new Set(sections.map(({ name }) => name));
  return sections.flatMap((section) => {
    const misnamed = misnamedSection(section);
    // What stands under a wrong heading is only misplaced because of it.
    if (misnamed) return [misnamed];
    const inLines = section.lines.flatMap((line) => [
      strayCriterion(line, section),
      straySetting(line, section),
      buriedSection(line, present),
    ]);
    return [secondScenario(section, sections), ...inLines].filter((problem) => problem !== undefined);
  });
}

function misnamedSection({ name, heading, line, lines }: Section): Problem | undefined {
  if (name || !heading) return undefined;
  const cause = `unknown section "${heading.text}"`;
  const meant = sectionResembling(heading.text);
  if (meant) return { line, cause, remedy: `Did you mean "## ${headingOf(meant)}"? ${FOR_REMARKS}` };
  // Under a heading such as "Guardrails", bullets are criteria or instructions.
  const hasList = lines.some(({ text, fence }) => !fence && BULLET.test(text.trim()));
  if (!hasList || isForRemarks(heading.text)) return undefined;
  const remedy = `To make it part of the section above, write "### ${heading.text}". ${FOR_REMARKS}`;
  return { line, cause: `${cause}, whose list would be neither checked nor shown to the agent`, remedy };
}

function secondScenario(section: Section, sections: Section[]): Problem | undefined {
  const { name, heading, line } = section;
  if (!heading) return undefined;
  const isSameHeading = (other: Section): boolean => lettersOf(other.heading?.text ?? '') === lettersOf(heading.text);
  const isSecond = name ? name === 'prompt' && sections.find(isSameHeading) !== section : heading.depth === 1;
  if (!isSecond) return undefined;
  const remedy = 'Keep one scenario to a file. Within a section, use ### headings.';
  return { line, cause: `"${heading.text}" is a second ${name ?? 'title'}`, remedy };
}

function strayCriterion({ number, text, fence }: Line, { name }: Section): Problem | undefined {
  const isQuotedToAgent = fence && (name === 'prompt' || name === 'setup');
  if (name === 'criteria' || isQuotedToAgent || !isTaggedCriterion(text)) return undefined;
  return {
    line: number,
    cause: 'this criterion is outside "## Success Criteria", so it would not be checked',
    remedy: 'Move it there. To switch it off, put it in <!-- -->.',
  };
}

function straySetting({ number, text, fence }: Line, { name }: Section): Problem | undefined {
  if (fence || name === 'config' || name === 'prompt' || name === 'setup') return undefined;
  const [, key = ''] = BARE_SETTING.exec(text) ?? [];
  const setting = SETTINGS.get(plainName(key));
  if (!setting || setting.key === ANNOTATION) return undefined;
  return {
    line: number,
    cause: `"${key}" is outside "## Config", so it would have no effect`,
    remedy: 'Move it there.',
  };
}

/** Expected Behavior under a `###` heading in the prompt would tell the agent the answer. */
function buriedSection(line: Line, present: Set<SectionName | undefined>): Problem | undefined {
  const label = line.fence ? '' : (line.heading?.text ?? BOLD_LINE.exec(line.text)?.[2] ?? '');
  const meant = sectionNamed(label);
  if (!meant || meant === 'setup' || present.has(meant)) return undefined;
  return {
    line: line.number,
    cause: `"${label}" is named like a section, but is written as part of the one above`,
    remedy: `For a section, write "## ${headingOf(meant)}". Otherwise reword it, or put it in a code fence.`,
  };
}
