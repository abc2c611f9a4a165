import * as z from 'zod';
import { log } from '../../git/history.js';
import type { Commit, Signature } from '../../git/objects.js';
import { baseName } from '../../git/trees.js';
import { callerOf } from '../accounts/accounts.js';
import { sameName } from '../api/fields.js';
import { repoUrl, type Schemas, WEB } from '../api/wire.js';
import { type Acting, type Context, type GitHubOperation, operation } from '../context.js';
import { can, findRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { presentRepo } from '../repos/present.js';
import {
  compile,
  containing,
  counted,
  dated,
  named,
  oneOf,
  type Qualifiers,
  type Test,
  trueOrFalse,
  wordsOf,
} from '../search/matching.js';
import { invalidQuery, parseQuery, type Query, valuesOf, wantedIn } from '../search/query.js';
import {
  inOrder,
  loginIn,
  placesOf,
  requireSomeScope,
  SEARCH_RENAME,
  searchInput,
  searchReply,
} from '../search/results.js';
import { dateOf, loginBehind } from './authors.js';
import type { RepoFile } from './collections.js';
import { tidyPath } from './contents.js';
import { languageNamed } from './languages.js';
import { encodePath, presentCommit } from './present.js';
import { objectsOf, tipOf } from './repository.js';

const LARGEST_SEARCHED_FILE = 384 * 1024;
const FRAGMENT_MARGIN = 60;
const SCOPES = [['repo', 'org', 'user', 'owner'], ['language']];

type Hit<Found> = { repo: Repo } & Found;
type FileHit = Hit<{ file: RepoFile }>;
type CommitHit = Hit<{ commit: Commit }>;

function scopeQualifiers(acting: Acting): Qualifiers<{ repo: Repo }> {
  const owner =
    (value: string): Test<{ repo: Repo }> =>
    (hit) =>
      sameName(hit.repo.owner, loginIn(acting, value));
  return {
    repo: (value) => (hit) => hit.repo.id === findRepo(acting.db, value)?.id,
    org: owner,
    user: owner,
    owner,
    is: oneOf({ public: ({ repo }) => !repo.private, private: ({ repo }) => repo.private }),
  };
}

function searchedRepos(acting: Acting, query: Query): Repo[] {
  requireSomeScope(acting, query);
  const hasForks = valuesOf(query, 'fork').length + valuesOf(query, 'repo').length > 0;
  return acting.db.repos.all().filter((repo) => can(acting, repo, 'read') && (hasForks || !repo.fork));
}

function wordsIn(query: Query): string[] {
  return wantedIn(query).flatMap((part) => (part.kind === 'text' ? part.text : []));
}

function hasExtension(extensions: readonly string[]): Test<FileHit> {
  return ({ file }) => extensions.some((extension) => file.path.toLowerCase().endsWith(`.${extension}`));
}

function inFolder(value: string): Test<FileHit> | undefined {
  const folder = tidyPath(value).toLowerCase();
  if (folder.includes('*')) return undefined;
  return ({ file }) =>
    folder === '' ? !file.path.includes('/') : `/${file.path}/`.toLowerCase().includes(`/${folder}/`);
}

function searchCode(acting: Acting, query: Query): FileHit[] {
  const places = placesOf(query, ['file', 'path'] as const, ['file']);
  const text = containing<FileHit>(({ file }) => places.map((place) => (place === 'file' ? file.content : file.path)));
  const test = compile<FileHit>(query, {
    text,
    alternatives: [...SCOPES, ['extension'], ['filename'], ['path']],
    qualifiers: {
      ...scopeQualifiers(acting),
      fork: oneOf({ true: () => true, only: ({ repo }) => repo.fork }),
      content: containing(({ file }) => [file.content]),
      path: inFolder,
      filename: (value) =>
        value.includes('*') ? undefined : containing<FileHit>(({ file }) => [baseName(file.path)])(value),
      extension: (value) => hasExtension([value.toLowerCase().replace(/^\./, '')]),
      language(value) {
        const language = languageNamed(value);
        return language && hasExtension(language.extensions);
      },
      size: counted(({ file }) => file.size),
    },
  });
  return searchedRepos(acting, query)
    .flatMap((repo) => acting.db.files.by('repo', repo.full_name).map((file) => ({ repo, file })))
    .filter((hit) => !hit.file.binary && hit.file.size < LARGEST_SEARCHED_FILE && test(hit));
}

function presentFileHit(context: Context, { repo, file }: FileHit, words: string[]): object {
  const [api, tip] = [repoUrl(context, repo.full_name), tipOf(context.db, repo)];
  const url = `${api}/contents/${encodePath(file.path)}?ref=${tip}`;
  const showsMatches = context.request.mcp || context.request.headers.accept?.includes('text-match');
  return {
    name: baseName(file.path),
    path: file.path,
    sha: file.sha,
    url,
    git_url: `${api}/git/blobs/${file.sha}`,
    html_url: `${WEB}/${repo.full_name}/blob/${tip}/${encodePath(file.path)}`,
    repository: presentRepo(context, repo) as Schemas['minimal-repository'],
    text_matches: showsMatches ? words.flatMap((word) => textMatch(url, file.content, word)) : undefined,
  } satisfies Omit<Schemas['code-search-result-item'], 'score'>;
}

function textMatch(url: string, content: string, word: string): Schemas['search-result-text-matches'] {
  const at = content.toLowerCase().indexOf(word.toLowerCase());
  if (at < 0) return [];
  const [start, end] = [Math.max(0, at - FRAGMENT_MARGIN), at + word.length];
  const matches = [{ text: content.slice(at, end), indices: [at - start, end - start] }];
  const fragment = content.slice(start, end + FRAGMENT_MARGIN);
  return [{ object_url: url, object_type: 'FileContent', property: 'content', fragment, matches }];
}

function personQualifiers(acting: Acting, role: 'author' | 'committer'): Qualifiers<CommitHit> {
  const who = ({ commit }: CommitHit): Signature => commit[role];
  return {
    [role]: (value: string) => (hit: CommitHit) => loginBehind(acting.db, who(hit)) === loginIn(acting, value),
    [`${role}-name`]: containing((hit: CommitHit) => [who(hit).name]),
    [`${role}-email`]: named((hit: CommitHit) => [who(hit).email]),
    [`${role}-date`]: dated((hit: CommitHit) => dateOf(who(hit))),
  };
}

function searchCommits(acting: Acting, query: Query): CommitHit[] {
  const { db } = acting;
  const shaIn = (shasOf: (commit: Commit) => string[]) => (value: string) => (hit: CommitHit) =>
    shasOf(hit.commit).some((sha) => sha.startsWith(value.toLowerCase()));
  const test = compile<CommitHit>(query, {
    text: (text) => (hit) => wordsOf(hit.commit.message).includes(wordsOf(text)) || hit.commit.sha === text,
    alternatives: SCOPES,
    qualifiers: {
      ...scopeQualifiers(acting),
      ...personQualifiers(acting, 'author'),
      ...personQualifiers(acting, 'committer'),
      merge: trueOrFalse(({ commit }) => commit.parents.length > 1),
      hash: shaIn(({ sha }) => [sha]),
      parent: shaIn(({ parents }) => parents),
      tree: shaIn(({ tree }) => [tree]),
    },
  });
  return searchedRepos(acting, query).flatMap((repo) => {
    const tip = tipOf(db, repo);
    return (tip ? log(objectsOf(db, repo), tip) : []).map((commit) => ({ repo, commit })).filter(test);
  });
}

export const codeSearchOperations: GitHubOperation[] = [
  operation({
    name: 'search/code',
    summary: 'Search the files of default branches',
    route: 'GET /search/code',
    tool: { name: 'search_code', rename: SEARCH_RENAME },
    input: () => z.object(searchInput()),
    handle(input, context) {
      callerOf(context);
      const query = parseQuery(input.q);
      if (wantedIn(query).every((part) => part.kind === 'qualifier' && part.name === 'language')) {
        throw invalidQuery('Search text is required when searching source code.');
      }
      const hits = inOrder(searchCode(context, query), query, input, { indexed: ({ repo }) => repo.pushed_at });
      return searchReply(context, input, hits, (hit) => presentFileHit(context, hit, wordsIn(query)));
    },
  }),
  operation({
    name: 'search/commits',
    summary: 'Search the commits of default branches',
    route: 'GET /search/commits',
    tool: { name: 'search_commits', rename: SEARCH_RENAME },
    input: () => z.object(searchInput()),
    handle(input, context) {
      const query = parseQuery(input.q);
      const hits = inOrder(searchCommits(context, query), query, input, {
        'author-date': ({ commit }) => commit.author.seconds,
        'committer-date': ({ commit }) => commit.committer.seconds,
      });
      return searchReply(context, input, hits, ({ repo, commit }) => ({
        ...presentCommit(context, repo, commit),
        repository: presentRepo(context, repo),
      }));
    },
  }),
];
