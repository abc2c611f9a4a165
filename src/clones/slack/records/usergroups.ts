import type { State } from '../parts.js';
import type { Usergroup } from '../rows.js';
import { newId } from './workspace.js';

export function blankUsergroup(state: State, name: string, creator: string, id = newId(state, 'S')): Usergroup {
  const now = state.clock.seconds();
  return {
    id,
    name,
    handle: '',
    description: '',
    users: [],
    user_names: [],
    channels: [],
    created_by: creator,
    updated_by: creator,
    date_create: now,
    date_update: now,
    date_delete: 0,
  };
}
