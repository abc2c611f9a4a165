import { nodeId, type Schemas, WEB } from '../api/wire.js';
import type { Acting } from '../context.js';
import { findAccount } from './accounts.js';
import type { Account } from './collections.js';

/** How GitHub shows an account that no longer exists. */
const GHOST = { login: 'ghost', id: 10137, type: 'User' };

/** A user or an organization, as other records embed it. */
export function presentUser({ db, request }: Acting, name: string): Schemas['simple-user'] {
  const { login, id, type } = findAccount(db, name) ?? GHOST;
  const url = `${request.origin}/users/${encodeURIComponent(login)}`;
  return {
    login,
    id,
    node_id: nodeId(type, id),
    avatar_url: avatarUrl(id),
    gravatar_id: '',
    url,
    html_url: type === 'Bot' ? `${WEB}/apps/${login.replace('[bot]', '')}` : `${WEB}/${login}`,
    followers_url: `${url}/followers`,
    following_url: `${url}/following{/other_user}`,
    gists_url: `${url}/gists{/gist_id}`,
    starred_url: `${url}/starred{/owner}{/repo}`,
    subscriptions_url: `${url}/subscriptions`,
    organizations_url: `${url}/orgs`,
    repos_url: `${url}/repos`,
    events_url: `${url}/events{/privacy}`,
    received_events_url: `${url}/received_events`,
    type,
    user_view_type: 'public',
    site_admin: false,
  };
}

export function presentUserOrNull(acting: Acting, login: string | null | undefined): Schemas['simple-user'] | null {
  return login ? presentUser(acting, login) : null;
}

export function avatarUrl(id: number): string {
  return `https://avatars.githubusercontent.com/u/${id}?v=4`;
}

export function presentProfile(acting: Acting, account: Account): Schemas['public-user'] {
  const { name, email, company, blog, location, twitter_username, created_at, updated_at } = account;
  const isOrg = account.type === 'Organization';
  return {
    ...presentUser(acting, account.login),
    ...{ name, email, company, blog, location, twitter_username, created_at, updated_at },
    bio: isOrg ? account.description : account.bio,
    hireable: (!isOrg && account.hireable) || null,
    public_repos: acting.db.repos.by('owner', account.login).filter((repo) => !repo.private).length,
    public_gists: 0,
    followers: 0,
    following: 0,
  };
}
