import { test } from 'vitest';
import { expectEvidence, NODE_CASES } from './cases.js';

test.each(NODE_CASES)('%s: %s', expectEvidence);
