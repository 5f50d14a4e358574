import { expect, test } from 'vitest';
import { z } from 'zod';
import { resultJsonSchema } from '../../src/report/schema.js';
import { aResult, aResultFullOf } from './support.js';

const accepts = (value: unknown) => z.fromJSONSchema(resultJsonSchema()).safeParse(value).success;

test('takes results, also with fields that a later version adds', () => {
  const result = aResultFullOf('text', 'deadline');
  expect(accepts(aResult())).toBe(true);
  expect(accepts({ ...result, later: 1, usage: { ...result.usage, later: 1 } })).toBe(true);
});

test('refuses a missing field and an unknown verdict', () => {
  const { checks: _checks, ...incomplete } = aResult();
  expect(accepts(incomplete)).toBe(false);
  expect(accepts({ ...aResult(), verdict: 'MAYBE' })).toBe(false);
});
