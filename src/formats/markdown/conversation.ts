import type { PlayedConversation, ScriptedConversation } from '../../model/conversation.js';
import { type Located, refuse } from '../problems.js';
import { wholeNumber } from '../values.js';
import { BULLET, indentOf, isRule, withoutInlineComments } from './inline.js';
import type { Line } from './lines.js';
import type { Section } from './sections.js';

export type WrittenConversation = ScriptedConversation | Pick<PlayedConversation, 'persona' | 'mostTurns'>;

const USUAL_PLAYED_TURNS = 8;
const MOST_TURNS = 100;

/** `User:`, also in bold. */
const label = (names: string): RegExp => new RegExp(`^([*_]{0,2})(?:${names})(?:\\1\\s*:|\\s*:\\1)\\s*`, 'i');
const USER = label('user|customer|human');
const NUMBERED = label('turn\\s*(\\d+)(?:\\s*\\((?:user|customer)\\))?');
const AGENT = label('agent|assistant|ai|bot');
const PERSONA = label('persona|play|(?:played|simulated) user');
const TURN_LIMIT = label('max(?:imum)?[-_ ]?turns');
const TURN_HEADING = /^turn\s*(\d+):?$/i;
const QUOTED = /^(?:"([^"]*)"|“([^“”]*)”|'([^']*)'|‘([^‘’]*)’)$/;
/** How a description begins, and how nobody would begin to answer an agent. */
const DESCRIPTION =
  /^(?:(?:The|A) (?:user|customer) |User |You(?: are|['’]re) (?:an? |\p{Lu}\p{Ll})|You play |Act as )/u;

const EITHER = 'this line could be a turn, or a description of the user';
const BOTH_WAYS =
  'To script turns, give each a line that starts with "- " or "User:". For a model to play the user, start the section with "Persona:".';

interface Draft {
  line: number;
  /** Where its text starts. Lines indented this far go on with it. */
  indent: number;
  lines: string[];
  /** A heading or a lone label started it, so it takes every paragraph up to the next turn. */
  isOpenEnded: boolean;
  /** It has a label, so it cannot be mistaken for a description. */
  isLabelled: boolean;
  isNumbered: boolean;
  /** Its line starts with `>` and no other mark. */
  isQuotation: boolean;
}

/** Every line becomes part of a turn or of the description, or is refused. */
export function readConversation(sections: Section[], prompt: string, file: string): Located<WrittenConversation> {
  const at = { file, line: sections[0]?.line };
  const lines = sections.flatMap((section) => section.lines).filter(({ text, fence }) => fence || !isRule(text.trim()));
  const limits = lines.filter((line) => !line.fence && TURN_LIMIT.test(wordsOf(line)));
  const rest = lines.filter((line) => !limits.includes(line));
  const first = rest.find(({ text }) => text.trim() !== '');
  if (!first) refuse('the Conversation section is empty', BOTH_WAYS, at);
  if (PERSONA.test(wordsOf(first)) || DESCRIPTION.test(first.text.trim())) {
    return { value: { persona: personaOf(rest, first, file), mostTurns: limitOf(limits, file) }, at };
  }
  if (limits[0]) {
    const cause = 'max-turns bounds a played user, and these turns are scripted';
    refuse(cause, BOTH_WAYS, { file, line: limits[0].number });
  }
  const drafts = draftsOf(rest, file);
  if (drafts.length >= MOST_TURNS) refuse(`there are more than ${MOST_TURNS} turns`, 'Split the scenario.', at);
  const laterTurns = drafts.map((draft) => textOf(draft, file));
  if (laterTurns[0] === prompt) {
    const remedy = 'The Prompt is turn 1, so list only what follows it. To say it twice on purpose, reword one.';
    refuse('this repeats the Prompt', remedy, { file, line: drafts[0]?.line });
  }
  return { value: { laterTurns }, at };
}

/** A line without its marks of a list or a quotation. */
function wordsOf({ text }: Line): string {
  return text.replace(/^[\s>]+/, '').replace(BULLET, '');
}

function personaOf(lines: Line[], first: Line, file: string): string {
  const scripted = lines.find((line) => !line.fence && [USER, NUMBERED].some((mark) => mark.test(wordsOf(line))));
  if (scripted) {
    refuse('this is a scripted turn, in the description of a played user', `Keep one of the two. ${BOTH_WAYS}`, {
      file,
      line: scripted.number,
    });
  }
  // "The user then says:" leads in to a script as well as to a description.
  if (!PERSONA.test(wordsOf(first)) && first.text.trimEnd().endsWith(':'))
    refuse(EITHER, BOTH_WAYS, { file, line: first.number });
  const texts = lines.map((line) => (line === first ? wordsOf(line).replace(PERSONA, '') : line.text).trimEnd());
  const persona = texts.join('\n').trim();
  return (
    persona || refuse('the user is not described', 'Say who they are and what they want.', { file, line: first.number })
  );
}

function limitOf([limit, second]: Line[], file: string): number {
  if (!limit) return USUAL_PLAYED_TURNS;
  if (second) refuse('max-turns is given twice', 'Keep one of the two.', { file, line: second.number });
  return wholeNumber(2, MOST_TURNS)(withoutInlineComments(wordsOf(limit)).replace(TURN_LIMIT, ''));
}

function draftsOf(lines: Line[], file: string): Draft[] {
  const drafts: Draft[] = [];
  let followsBlank = false;
  for (const written of lines) {
    const line = written.fence ? written : { ...written, text: withoutInlineComments(written.text).trimEnd() };
    const open = drafts.at(-1);
    const started = line.fence ? undefined : startOf(line, drafts.length + 2, file);
    if (open?.isOpenEnded && open.lines.join('') === '' && started && !started.isNumbered) {
      open.lines = started.lines;
    } else if (open && !started?.isLabelled && goesOn(open, line, { started, followsBlank })) {
      const margin = open.isQuotation ? /^\s*> ?/ : new RegExp(`^\\s{0,${open.indent}}`);
      open.lines.push(line.text.replace(margin, ''));
    } else if (started) {
      drafts.push(started);
    } else if (line.text !== '') {
      refuse(EITHER, BOTH_WAYS, { file, line: line.number });
    }
    followsBlank = line.text === '';
  }
  return drafts;
}

function goesOn(open: Draft, { text, fence }: Line, next: { started?: Draft; followsBlank: boolean }): boolean {
  const isIndented = open.indent > 0 && indentOf(text) >= open.indent;
  if (text === '' || fence || isIndented || open.isOpenEnded) return true;
  if (next.followsBlank) return false;
  if (!next.started) return !QUOTED.test(open.lines.join('\n'));
  // A list may follow "User: these:", and a quotation may be wrapped.
  return next.started.isQuotation ? open.isQuotation : open.isLabelled && open.indent === 0;
}

function refuseOtherSpeaker(line: Line, file: string): void {
  const at = { file, line: line.number };
  if (AGENT.test(wordsOf(line))) {
    const remedy = `Leave it out, and check the answer instead: [D] The answer in turn 1 contains "…".`;
    refuse("the agent's answers cannot be scripted", remedy, at);
  }
  if (PERSONA.test(wordsOf(line))) refuse('this describes a played user, among scripted turns', BOTH_WAYS, at);
}

/** The turn that a line starts, if it does. */
function startOf({ text, heading, number: line }: Line, turn: number, file: string): Draft | undefined {
  refuseOtherSpeaker({ text, number: line }, file);
  const unmarked = wordsOf({ text, number: line });
  const stated = heading ? TURN_HEADING.exec(heading.text)?.[1] : NUMBERED.exec(unmarked)?.[2];
  if (heading && stated === undefined) {
    refuse('this heading would be said to the agent', `Write "### Turn ${turn}", or put it in <!-- -->.`, {
      file,
      line,
    });
  }
  if (stated !== undefined && Number(stated) !== turn) {
    refuse(`this is turn ${turn}, not turn ${stated}`, 'The Prompt is turn 1. Number the rest from 2.', { file, line });
  }
  const words = heading ? '' : unmarked.replace(NUMBERED, '').replace(USER, '');
  const isLabelled = words !== unmarked;
  const isListed = unmarked !== text.trimStart();
  if (!isLabelled && !isListed && !QUOTED.test(words)) return undefined;
  const isQuotation = isListed && text.replace(/^[\s>]+/, '') === unmarked;
  const indent = isListed ? text.length - unmarked.length : 0;
  return {
    line,
    indent,
    lines: [words],
    isOpenEnded: isLabelled && words === '',
    isLabelled,
    isNumbered: stated !== undefined,
    isQuotation,
  };
}

function textOf({ line, lines, isLabelled }: Draft, file: string): string {
  const written = lines.join('\n').trim();
  if (!isLabelled && DESCRIPTION.test(written)) {
    const remedy = `Write the user's own words, in quotes if these are they. ${BOTH_WAYS}`;
    refuse('this describes the user, and would be said to the agent word for word', remedy, { file, line });
  }
  const [, ...quoted] = QUOTED.exec(written) ?? [];
  const text = (quoted.find((part) => part !== undefined) ?? written).trim();
  return text || refuse('this turn is empty', 'Write what the user says, or remove it.', { file, line });
}
