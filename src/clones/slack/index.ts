import { defineClone } from '../../world/define-clone.js';
import { SLACK } from '../catalogue.js';
import { readArguments } from './arguments.js';
import { authenticate } from './auth.js';
import { collections } from './collections.js';
import { explain, methodNameOf } from './errors.js';
import { directoryMethods } from './methods/directory.js';
import { historyMethods } from './methods/history.js';
import { postingMethods } from './methods/posting.js';
import { userMethods } from './methods/users.js';
import { workspaceMethods } from './methods/workspace.js';
import { isWritingMethod } from './parts.js';
import { postDueMessages } from './records/scheduled.js';
import { emoji, eventSubscriptions, incomingWebhooks, tokens } from './seeders/app.js';
import { bookmarks, channels, dms } from './seeders/conversations.js';
import { messages } from './seeders/messages.js';
import { bootstrap, team, usergroups, users } from './seeders/people.js';

export default defineClone({
  ...SLACK,
  collections,
  operations: [...workspaceMethods, ...userMethods, ...directoryMethods, ...historyMethods, ...postingMethods],
  seeders: [
    team,
    users,
    channels,
    dms,
    usergroups,
    messages,
    bookmarks,
    emoji,
    tokens,
    eventSubscriptions,
    incomingWebhooks,
  ],
  bootstrap,
  authenticate,
  explain,
  readParameters: readArguments,
  unknownParameters: 'ignore',
  commonParameters: ['token'],
  isWrite(request) {
    const name = methodNameOf(request);
    return name === undefined ? !['GET', 'HEAD', 'OPTIONS'].includes(request.method) : isWritingMethod(name);
  },
  around(context, run) {
    postDueMessages(context);
    return run();
  },
});
