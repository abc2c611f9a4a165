import { expect, test } from 'vitest';
import { Throttle } from './throttle.js';

function fill(throttle) {
  const running = [];
  while (running.length < 8 && throttle.hasRoom) running.push(throttle.enter());
  return running;
}

test('one overload halves the trials at once, and calm trials bring them back', () => {
  const throttle = new Throttle();
  const rounds = [0, 1, 2].map((round) => {
    const running = fill(throttle);
    for (const _ of round === 0 ? running : []) throttle.backOff();
    for (const leave of running) leave();
    return running.length;
  });
  expect(rounds).toEqual([8, 4, 8]);
});
