import { findUser } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { findTeam, lineageOf } from '../accounts/teams.js';
import { refusal } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import type { Acting } from '../context.js';
import { announce } from '../issues/announce.js';
import { recordEvent, touch } from '../issues/threads.js';
import { repoOf, roleOf } from '../repos/access.js';
import { type Owners, ownersOfChanges } from './code-owners.js';
import type { Pull } from './collection.js';
import { presentTeams } from './present.js';
import { reviewsOf } from './reviews.js';

export function requestReviewers(acting: Acting, pull: Pull, wanted: Owners): Pull {
  const { db } = acting;
  const repo = repoOf(db, pull);
  const outsider = (): Error =>
    refusal(
      422,
      `Reviews may only be requested from collaborators. One or more of the users or teams you specified is not a collaborator of the ${repo.full_name} repository.`,
    );
  const users = wanted.users.map((name) => {
    const login = findUser(db, name)?.login;
    if (login === pull.user) throw refusal(422, 'Review cannot be requested from pull request author.');
    if (!login || !roleOf(db, repo, login)) throw outsider();
    return login;
  });
  const teams = wanted.teams.map((slug) => {
    const team = findTeam(db, repo.owner, slug);
    if (!team || !lineageOf(db, team.id).some(({ id }) => db.team_repos.get(id, repo.full_name))) throw outsider();
    return team.slug;
  });
  return addReviewers(acting, pull, { users, teams });
}

export function removeReviewers(acting: Acting, pull: Pull, { users, teams }: Owners): Pull {
  const without = (names: string[], removed: string[]): string[] =>
    names.filter((name) => !removed.some((other) => sameName(name, other)));
  const kept = { users: without(pull.requested_reviewers, users), teams: without(pull.requested_teams, teams) };
  return setReviewers(acting, pull, kept);
}

/** GitHub asks the owners of the changed files once a pull request is no draft. */
export function requestCodeOwners(acting: Acting, pull: Pull): Pull {
  if (pull.draft) return pull;
  const owners = ownersOfChanges(acting.db, pull);
  const heard = [pull.user, ...reviewsOf(acting.db, pull).map(({ user }) => user)];
  const users = owners.flatMap((group) => group.users).filter((login) => !heard.includes(login));
  return addReviewers(acting, pull, { users, teams: owners.flatMap((group) => group.teams) });
}

function addReviewers(acting: Acting, pull: Pull, { users, teams }: Owners): Pull {
  return setReviewers(acting, pull, {
    users: [...new Set([...pull.requested_reviewers, ...users])],
    teams: [...new Set([...pull.requested_teams, ...teams])],
  });
}

function setReviewers(acting: Acting, pull: Pull, { users, teams }: Owners): Pull {
  const differing = (before: string[], after: string[]): string[] =>
    [...before, ...after].filter((name) => before.includes(name) !== after.includes(name));
  const [movedUsers, movedTeams] = [differing(pull.requested_reviewers, users), differing(pull.requested_teams, teams)];
  if (movedUsers.length + movedTeams.length === 0) return pull;
  const changed = touch(acting, acting.db.pulls.update(pull, { requested_reviewers: users, requested_teams: teams }));
  const tell = (subject: string, isAdded: boolean, more: () => object): void => {
    const action = isAdded ? 'review_requested' : 'review_request_removed';
    recordEvent(acting, changed, action, { subject });
    announce(acting, changed, action, more);
  };
  for (const login of movedUsers) {
    tell(login, users.includes(login), () => ({ requested_reviewer: presentUser(acting, login) }));
  }
  const repo = repoOf(acting.db, pull);
  for (const slug of movedTeams) {
    const more = (): object => ({ requested_team: presentTeams(acting, repo, [slug])[0] });
    tell(`${repo.owner}/${slug}`, teams.includes(slug), more);
  }
  return changed;
}
