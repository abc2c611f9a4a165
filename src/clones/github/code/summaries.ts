import * as z from 'zod';
import { Gap, Reply } from '../../../world/exchange.js';
import { boolean } from '../../../world/parameters.js';
import { log } from '../../git/history.js';
import { baseName } from '../../git/trees.js';
import { presentUser } from '../accounts/present.js';
import { found } from '../api/errors.js';
import { repoInput } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import type { Schemas } from '../api/wire.js';
import { type Acting, type Db, type GitHubOperation, operation } from '../context.js';
import { readRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { presentRepo } from '../repos/present.js';
import { loginBehind } from './authors.js';
import { childrenOf, contentsReply, snapshotOf } from './contents.js';
import { languageOf } from './languages.js';
import { formatOf } from './present.js';
import { objectsOf, tipOf } from './repository.js';

const REPO = '/repos/{owner}/{repo}';
const LICENSE_FILE = /^(licen[cs]e|copying)(\.(md|txt|rst))?$/i;

/** Bytes of code by language, the most first. */
function languagesOf(db: Db, repo: Repo): Schemas['language'] {
  const bytes = new Map<string, number>();
  for (const { path, size } of db.files.by('repo', repo.full_name)) {
    const language = languageOf(path);
    if (language && !language.isData) bytes.set(language.name, (bytes.get(language.name) ?? 0) + size);
  }
  return Object.fromEntries([...bytes].sort(([, a], [, b]) => b - a));
}

/** The authors of the default branch's commits, the busiest first. One with no account is told by email address. */
function contributorsOf(acting: Acting, repo: Repo, tip: string): Schemas['contributor'][] {
  const contributors = new Map<string, Schemas['contributor']>();
  for (const { author } of log(objectsOf(acting.db, repo), tip)) {
    const login = loginBehind(acting.db, author);
    const key = login ?? author.email;
    const contributor = contributors.get(key) ?? {
      ...(login ? presentUser(acting, login) : { email: author.email, name: author.name, type: 'Anonymous' }),
      contributions: 0,
    };
    contributor.contributions += 1;
    contributors.set(key, contributor as Schemas['contributor']);
  }
  return [...contributors.values()].sort((a, b) => b.contributions - a.contributions);
}

/** What GitHub works out from a repository's code. */
export const summaryOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-languages',
    summary: "List a repository's languages",
    route: `GET ${REPO}/languages`,
    tool: false,
    input: () => repoInput({}),
    handle: (input, context) => languagesOf(context.db, readRepo(context, input)),
  }),
  operation({
    name: 'repos/list-contributors',
    summary: "List a repository's contributors",
    route: `GET ${REPO}/contributors`,
    tool: false,
    input: () => repoInput({ anon: boolean().optional(), ...paging() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      const tip = tipOf(context.db, repo);
      if (!tip) return undefined;
      const contributors = contributorsOf(context, repo, tip).filter(({ login }) => input.anon || login);
      return paged(context, input, contributors, (contributor) => contributor);
    },
  }),
  operation({
    name: 'licenses/get-for-repo',
    summary: "Get a repository's license file",
    route: `GET ${REPO}/license`,
    tool: false,
    input: () => repoInput({ ref: z.string().optional() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      const at = snapshotOf(context, repo, input.ref);
      const file = found(childrenOf(at, '').find(({ path }) => LICENSE_FILE.test(baseName(path))));
      const reply = contentsReply(context, at, file);
      if (formatOf(context) === 'raw') return reply;
      const { license } = presentRepo(context, repo);
      if (!license) throw new Gap('telling a license from its text, where the seed gives the repository none');
      return Reply.json(200, { ...JSON.parse(reply.body.toString()), license });
    },
  }),
];
