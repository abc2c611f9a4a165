import { type SectionName, sectionNamed } from './headings.js';
import type { Heading, Line } from './lines.js';

const USUAL_DEPTH = 2;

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
