import type { Problems } from '../problems.js';
import { isTaggedCriterion } from './criteria.js';
import { headingOf, lettersOf, type SectionName, sectionNamed, sectionResembling } from './headings.js';
import type { Heading, Line } from './lines.js';

const USUAL_DEPTH = 2;
const BOLD_LINE = /^\s*(\*\*|__)([^*_]+)\1:?\s*$/;

export interface Section {
  /** Missing for a section that is not one of a scenario's, and for what stands above the first heading. */
  name?: SectionName;
  heading?: Heading;
  line: number;
  lines: Line[];
}

export interface Outline {
  title?: string;
  sections: Section[];
}

/** Splits at the headings as shallow as the scenario's own. Deeper ones stay in their section. */
export function outlineOf(lines: Line[]): Outline {
  const headed = lines.filter((line) => line.heading);
  const titleLine = headed[0]?.heading?.depth === 1 ? headed[0] : undefined;
  const known = headed.filter((line) => line !== titleLine && sectionNamed(line.heading?.text ?? ''));
  const shallowest = known.reduce((least, line) => Math.min(least, line.heading?.depth ?? least), 6);
  const depth = known.length === 0 ? USUAL_DEPTH : Math.max(shallowest, USUAL_DEPTH);
  let current: Section = { line: 1, lines: [] };
  const sections = [current];
  for (const line of lines) {
    const { heading } = line;
    if (line === titleLine) continue;
    if (heading && heading.depth <= depth) {
      current = { name: sectionNamed(heading.text), heading, line: line.number, lines: [] };
      sections.push(current);
    } else {
      current.lines.push(line);
    }
  }
  return { title: titleLine?.heading?.text, sections };
}

/** Reports whatever would otherwise be passed over, or reach the wrong reader, without a word. */
export function checkOutline({ sections }: Outline, file: string, problems: Problems): void {
  const present = new Set(sections.map(({ name }) => name));
  const prompts = new Set<string>();
  for (const section of sections) {
    const { name, heading, line } = section;
    const meant = heading && !name ? sectionResembling(heading.text) : undefined;
    if (heading && meant) {
      const remedy = `Did you mean "## ${headingOf(meant)}"? For remarks that no run reads, use "## Notes".`;
      problems.add({ file, line, cause: `unknown section "${heading.text}"`, remedy });
      continue;
    }
    if (heading && ((heading.depth === 1 && !name) || (name === 'prompt' && prompts.has(lettersOf(heading.text))))) {
      const cause = `"${heading.text}" is a second ${name ?? 'title'}`;
      problems.add({ file, line, cause, remedy: 'Keep one scenario to a file. Within a section, use ### headings.' });
    }
    if (heading && name === 'prompt') prompts.add(lettersOf(heading.text));
    checkLines(section, present, file, problems);
  }
}

function checkLines(section: Section, present: Set<SectionName | undefined>, file: string, problems: Problems): void {
  const mayQuoteCriteria = section.name === 'prompt' || section.name === 'setup';
  for (const { number: line, text, heading, fence } of section.lines) {
    if (section.name !== 'criteria' && isTaggedCriterion(text) && !(fence && mayQuoteCriteria)) {
      const cause = 'this criterion is outside "## Success Criteria", so it would not be checked';
      problems.add({ file, line, cause, remedy: 'Move it there. To switch it off, put it in <!-- -->.' });
    }
    const label = fence ? undefined : (heading?.text ?? BOLD_LINE.exec(text)?.[2]);
    const meant = label === undefined ? undefined : sectionNamed(label);
    if (meant && meant !== 'setup' && !present.has(meant)) {
      problems.add({
        file,
        line,
        cause: `"${label}" is named like a section, but is written as part of the one above`,
        remedy: `For a section, write "## ${headingOf(meant)}". Otherwise reword it, or put it in a code fence.`,
      });
    }
  }
}

export function sectionsNamed({ sections }: Outline, name: SectionName): Section[] {
  return sections.filter((section) => section.name === name);
}

/** A section's text as written, without the rule that may divide it from the next. */
export function proseOf(outline: Outline, name: SectionName): string | undefined {
  const texts = sectionsNamed(outline, name).map(({ lines }) => {
    const isFiller = ({ text, fence }: Line): boolean => !fence && /^\s*([-*_]{3,}\s*)?$/.test(text);
    const first = lines.findIndex((line) => !isFiller(line));
    const kept = lines.slice(first, lines.findLastIndex((line) => !isFiller(line)) + 1);
    return kept.map(({ text, fence }) => (fence ? text : text.trimEnd())).join('\n');
  });
  return texts.filter(Boolean).join('\n\n').trim() || undefined;
}
