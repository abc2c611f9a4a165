import { Resource, type StripeOperation } from '../api/endpoint.js';
import * as param from '../api/params.js';
import { deleteTestClock } from '../billing/deletion.js';
import { advanceClock, createTestClock } from '../billing/test-clocks.js';
import { emit } from '../records/events.js';

const clocks = new Resource('test_clocks', 'testHelpers.testClocks', {
  path: '/v1/test_helpers/test_clocks',
  isMinor: true,
});

export const testClockOperations: StripeOperation[] = [
  clocks.create({
    required: () => ({ frozen_time: param.timestamp() }),
    optional: () => ({ name: param.text() }),
    handle: (input, books) => createTestClock(books, input),
  }),
  clocks.retrieve(),
  clocks.list({ undated: true }),
  clocks.delete((clock, books) => deleteTestClock(books, clock)),
  clocks.on('advance', 'POST /advance', {
    required: () => ({ frozen_time: param.timestamp() }),
    handle(clock, { frozen_time }, books) {
      // Stripe answers before the work is done. Here the clock is ready by the time anyone asks.
      const advancing = {
        ...clock,
        status: 'advancing',
        status_details: { advancing: { target_frozen_time: frozen_time } },
      };
      emit(books, 'test_helpers.test_clock.advancing', advancing);
      advanceClock(books, clock, frozen_time);
      return advancing;
    },
  }),
];
