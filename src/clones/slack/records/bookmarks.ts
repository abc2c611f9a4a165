import { refuse } from '../errors.js';
import type { State } from '../parts.js';
import type { Bookmark, Conversation, User } from '../rows.js';
import { locate } from './conversations.js';
import { newId } from './workspace.js';

const MOST_BOOKMARKS = 100;

export interface BookmarkFields {
  title?: string | undefined;
  link?: string | undefined;
  emoji?: string | undefined;
}

function checkFields({ link, emoji }: BookmarkFields): void {
  if (link !== undefined && !/^https?:\/\/\S/i.test(link)) refuse('invalid_link');
  if (emoji && !/^(:[^\s:]+:)+$|^[\w+-]+$/.test(emoji)) refuse('invalid_emoji');
}

export function addBookmark(
  state: State,
  conversation: Conversation,
  user: User,
  { id = newId(state, 'Bk'), title = '', link = '', emoji = '' }: BookmarkFields & { id?: string | undefined },
): Bookmark {
  const { db, clock } = state;
  checkFields({ link, emoji });
  if (db.bookmarks.by('channel', conversation.id).length >= MOST_BOOKMARKS) refuse('too_many_bookmarks');
  const dates = { date_created: clock.seconds(), date_updated: 0, last_updated_by_user_id: user.id };
  return db.bookmarks.insert({ id, ...locate(db, conversation, user.id), title, link, emoji, ...dates });
}

export function editBookmark({ db, clock }: State, bookmark: Bookmark, user: User, fields: BookmarkFields): Bookmark {
  checkFields(fields);
  const { title, link, emoji } = fields;
  return db.bookmarks.update(bookmark, {
    title,
    link,
    emoji,
    date_updated: clock.seconds(),
    last_updated_by_user_id: user.id,
  });
}
