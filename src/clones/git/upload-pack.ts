import { FetchPlan, type Remote } from './fetch-plan.js';
import { MalformedGitData, ZERO_SHA } from './objects.js';
import { BANDS, DELIMITER, FLUSH, inBand, PacketReader, packet, valuesOf } from './packets.js';
import { writePack } from './packs.js';
import type { Ref } from './refs.js';

const CAPABILITIES = [
  'multi_ack_detailed side-band-64k ofs-delta shallow deepen-since deepen-not deepen-relative no-progress',
  'include-tag allow-tip-sha1-in-want allow-reachable-sha1-in-want object-format=sha1',
].join(' ');

const VERSION_2_CAPABILITIES = ['version 2', 'ls-refs=unborn', 'fetch=shallow', 'object-format=sha1'];

/** The list of refs that opens a fetch or push in the protocol's first version. */
export function advertise(refs: readonly Ref[], capabilities: string): Buffer[] {
  const listed = refs.length > 0 ? refs : [{ name: 'capabilities^{}', sha: ZERO_SHA }];
  const lines = listed.map(({ name, sha }, index) => `${sha} ${name}${index === 0 ? `\0${capabilities}` : ''}`);
  return [...lines.map(packet), FLUSH];
}

export function advertiseUploadPack(remote: Remote): Buffer[] {
  const refs = refsWithHead(remote).flatMap((ref) => {
    const peeled = remote.objects.peel(ref.sha);
    return peeled === ref.sha ? [ref] : [ref, { name: `${ref.name}^{}`, sha: peeled }];
  });
  return advertise(refs, `${CAPABILITIES} symref=HEAD:${remote.head}`);
}

export function advertiseVersion2(): Buffer[] {
  return [...VERSION_2_CAPABILITIES.map(packet), FLUSH];
}

/** Answers one round of a fetch. Over HTTP, the client repeats all that it has said in each round. */
export function uploadPack(remote: Remote, request: Buffer): Buffer[] {
  try {
    const reader = new PacketReader(request);
    const opening = reader.section();
    if (opening.includes('command=ls-refs')) return listRefs(remote, reader.section());
    if (opening.includes('command=fetch')) return fetchVersion2(remote, reader.section());
    return opening.length === 0 ? [] : fetchVersion1(remote, opening, reader);
  } catch (error) {
    if (error instanceof MalformedGitData) return [packet(`ERR ${error.message}`)];
    throw error;
  }
}

function fetchVersion1(remote: Remote, opening: string[], reader: PacketReader): Buffer[] {
  const capabilities = opening[0]?.split(' ').slice(2) ?? [];
  const isOnlyAskingForLimits = reader.rest.length === 0;
  const lines = [...opening, ...capabilities];
  while (reader.rest.length > 0) lines.push(...reader.section());
  const plan = new FetchPlan(remote, lines);
  const answer = plan.deepens ? [...limitLines(plan), FLUSH] : [];
  if (isOnlyAskingForLimits) return answer;
  const acknowledgesEach = capabilities.includes('multi_ack_detailed');
  if (acknowledgesEach) answer.push(...plan.common.map((sha) => packet(`ACK ${sha} common`)));
  const last = plan.common.at(-1);
  const isDone = lines.includes('done');
  answer.push(packet(last && (isDone || !acknowledgesEach) ? `ACK ${last}` : 'NAK'));
  if (!isDone) return answer;
  const pack = writePack(plan.objectsToSend());
  return capabilities.includes('side-band-64k') ? [...answer, ...inBand(BANDS.data, pack), FLUSH] : [...answer, pack];
}

function fetchVersion2(remote: Remote, lines: string[]): Buffer[] {
  const plan = new FetchPlan(remote, lines);
  const answer: Buffer[] = [];
  if (!lines.includes('done')) {
    answer.push(packet('acknowledgments'));
    if (plan.common.length === 0) return [...answer, packet('NAK'), FLUSH];
    answer.push(...plan.common.map((sha) => packet(`ACK ${sha}`)), packet('ready'), DELIMITER);
  }
  if (plan.deepens) answer.push(packet('shallow-info'), ...limitLines(plan), DELIMITER);
  return [...answer, packet('packfile'), ...inBand(BANDS.data, writePack(plan.objectsToSend())), FLUSH];
}

function limitLines({ shallow, unshallow }: FetchPlan): Buffer[] {
  return [...shallow.map((sha) => `shallow ${sha}`), ...unshallow.map((sha) => `unshallow ${sha}`)].map(packet);
}

function listRefs(remote: Remote, request: string[]): Buffer[] {
  const asked = valuesOf(request, 'ref-prefix');
  const prefixes = asked.length > 0 ? asked : [''];
  const target = request.includes('symrefs') ? ` symref-target:${remote.head}` : '';
  const refs = refsWithHead(remote, prefixes);
  const lines = refs.map(({ name, sha }) => {
    const peeled = request.includes('peel') ? remote.objects.peel(sha) : sha;
    return `${sha} ${name}${name === 'HEAD' ? target : ''}${peeled === sha ? '' : ` peeled:${peeled}`}`;
  });
  // This is how a clone of an empty repository learns the name of its default branch.
  if (request.includes('unborn') && wantsHead(prefixes) && refs[0]?.name !== 'HEAD')
    lines.unshift(`unborn HEAD${target}`);
  return [...lines.map(packet), FLUSH];
}

function wantsHead(prefixes: readonly string[]): boolean {
  return prefixes.some((start) => 'HEAD'.startsWith(start));
}

function refsWithHead(remote: Remote, prefixes: readonly string[] = ['']): readonly Ref[] {
  const tip = wantsHead(prefixes) && remote.refs([remote.head]).find((ref) => ref.name === remote.head);
  return tip ? [{ name: 'HEAD', sha: tip.sha }, ...remote.refs(prefixes)] : remote.refs(prefixes);
}
