import { onPath, running } from '../../profiles/actions.js';
import { NOWHERE, placesOf } from '../../shell/places.js';
import { hostOf } from '../../shell/programs/network.js';
import { partsOfActions } from '../parts.js';
import { matchesHost, rulesForAccess, rulesForCommand } from '../rules/match.js';
import type { Rule } from '../rules/rule.js';
import { matchesWildcard } from '../rules/wildcard.js';

/** Whether one of an entry's rules matches an example, read as a line, a path, an address or a tool's name. */
export function matchesExample(rules: Rule[], example: string): boolean {
  const places = placesOf(NOWHERE);
  const path = example.replace(/^\$TMP/, NOWHERE.tmp);
  const matchesPart = partsOfActions([running(example), onPath('read', path), onPath('write', path)], places).some(
    (part) =>
      part.type === 'command'
        ? rulesForCommand(rules, part.command, places).sure.length > 0
        : part.type === 'access' && rulesForAccess(rules, part.access, places).length > 0,
  );
  return (
    matchesPart ||
    rules.some((rule) =>
      rule.type === 'tool'
        ? matchesWildcard(rule.text, example)
        : rule.type === 'fetch' && matchesHost(rule, hostOf(example) ?? ''),
    )
  );
}
