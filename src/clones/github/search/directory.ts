import type { Account } from '../accounts/collections.js';
import { sortedBy } from '../api/paging.js';
import { findReadme, snapshotOf } from '../code/contents.js';
import { isEmpty } from '../code/repository.js';
import type { Acting } from '../context.js';
import { threadsOf } from '../issues/threads.js';
import { can, findRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { compile, containing, counted, dated, named, oneOf, type Test, trueOrFalse } from './matching.js';
import { parseQuery, valuesOf } from './query.js';
import { inOrder, loginIn, type Ordering, placesOf, requireSomeScope } from './results.js';

const USUAL_PLACES = ['name', 'description', 'topics'] as const;

function readmeOf(acting: Acting, repo: Repo): string {
  if (isEmpty(acting.db, repo)) return '';
  const at = snapshotOf(acting, repo);
  const readme = findReadme(at);
  return (readme && acting.db.files.get(repo.full_name, readme.path)?.content) ?? '';
}

export function searchRepos(acting: Acting, q: string, ordering: Ordering = {}): Repo[] {
  const { db } = acting;
  const query = parseQuery(q);
  requireSomeScope(acting, query);
  const places = placesOf(query, [...USUAL_PLACES, 'readme'] as const, USUAL_PLACES);
  const textsIn = (repo: Repo): string[] =>
    places.flatMap((place) => (place === 'readme' ? readmeOf(acting, repo) : repo[place]));
  const owner = (value: string): Test<Repo> => named<Repo>((repo) => [repo.owner])(loginIn(acting, value));
  const forks = (repo: Repo): number => db.repos.by('parent', repo.id).length;
  const stars = (repo: Repo): number => repo.stargazers_count;
  const labelled = (label: string) => (repo: Repo) =>
    threadsOf(db, repo.full_name, 'open').filter(({ labels }) => labels.includes(label)).length;
  const visibility = oneOf<Repo>({
    public: (repo) => !repo.private,
    private: (repo) => repo.visibility === 'private',
    internal: (repo) => repo.visibility === 'internal',
  });
  const test = compile<Repo>(query, {
    text: (text) => containing<Repo>((repo) => (text.includes('/') ? [repo.full_name] : textsIn(repo)))(text),
    alternatives: [['repo', 'org', 'user', 'owner'], ['language']],
    qualifiers: {
      repo: (value) => (repo) => repo.id === findRepo(db, value)?.id,
      org: owner,
      user: owner,
      owner,
      is: visibility,
      visibility,
      fork: oneOf({ true: () => true, only: (repo) => repo.fork, false: (repo) => !repo.fork }),
      archived: trueOrFalse((repo) => repo.archived),
      template: trueOrFalse((repo) => repo.is_template),
      language: named((repo) => [repo.language]),
      license: named((repo) => [repo.license]),
      topic: named((repo) => repo.topics),
      topics: counted((repo) => repo.topics.length),
      stars: counted(stars),
      forks: counted(forks),
      'good-first-issues': counted(labelled('good first issue')),
      'help-wanted-issues': counted(labelled('help wanted')),
      created: dated((repo) => repo.created_at),
      pushed: dated((repo) => repo.pushed_at),
    },
  });
  // GitHub leaves forks out unless the query asks for them.
  const hasForks = valuesOf(query, 'fork').length > 0;
  const matches = db.repos.all().filter((repo) => can(acting, repo, 'read') && (hasForks || !repo.fork) && test(repo));
  return inOrder(
    sortedBy(matches, (repo) => -stars(repo), 'asc'),
    query,
    ordering,
    {
      stars,
      forks,
      updated: (repo) => repo.updated_at,
      'help-wanted-issues': labelled('help wanted'),
    },
  );
}

export function searchAccounts({ db }: Acting, q: string, ordering: Ordering = {}): Account[] {
  const query = parseQuery(q);
  const places = placesOf(query, ['login', 'name', 'email'] as const);
  const repos = (account: Account): number =>
    db.repos.by('owner', account.login).filter((repo) => !repo.private).length;
  const login = named<Account>((account) => [account.login]);
  const test = compile<Account>(query, {
    text: containing((account) => places.map((place) => account[place])),
    alternatives: [['user', 'org']],
    qualifiers: {
      type: oneOf({ user: ({ type }) => type === 'User', org: ({ type }) => type === 'Organization' }),
      user: login,
      org: login,
      fullname: containing((account) => [account.name]),
      location: containing((account) => [account.location]),
      repos: counted(repos),
      followers: counted(() => 0),
      created: dated((account) => account.created_at),
    },
  });
  const matches = [...db.users.all(), ...db.orgs.all()].filter((account) => account.type !== 'Bot' && test(account));
  return inOrder(matches, query, ordering, {
    repositories: repos,
    joined: (account) => account.created_at,
    followers: () => 0,
  });
}
