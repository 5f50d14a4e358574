// The public registries that no file of a project names, and that their package managers cannot be asked for.
import { matchesWildcard } from '../../policy/rules/wildcard.js';

interface Defaults {
  /** Names of files that show that a project uses the package manager. `*` stands for any text. */
  signs: string[];
  hosts: string[];
}

const DEFAULTS: Defaults[] = [
  // Corepack fetches Yarn itself from the second.
  { signs: ['yarn.lock', '.yarnrc.yml'], hosts: ['registry.yarnpkg.com', 'repo.yarnpkg.com'] },
  // Packagist holds no archives, and names those of GitHub.
  { signs: ['composer.json'], hosts: ['repo.packagist.org', 'packagist.org', 'api.github.com'] },
  { signs: ['*.csproj', '*.fsproj', '*.vbproj'], hosts: ['api.nuget.org'] },
  { signs: ['build.gradle', 'build.gradle.kts'], hosts: ['plugins.gradle.org'] },
];

/** Where a registry keeps its index or its archives. */
const DOWNLOAD_HOSTS: Record<string, string[]> = {
  'rubygems.org:443': ['index.rubygems.org:443'],
  'api.github.com:443': ['codeload.github.com:443'],
  'api.nuget.org:443': ['globalcdn.nuget.org:443'],
  'www.nuget.org:443': ['globalcdn.nuget.org:443'],
  'plugins.gradle.org:443': ['plugins-artifacts.gradle.org:443'],
};

export const DEFAULT_SIGNS = DEFAULTS.flatMap(({ signs }) => signs);

/** For a project that has files of these names. Each is `host:port`. */
export function defaultRegistries(names: string[]): string[] {
  const used = DEFAULTS.filter(({ signs }) => signs.some((sign) => names.some((name) => matchesWildcard(sign, name))));
  return used.flatMap(({ hosts }) => hosts.map((host) => `${host}:443`));
}

export function downloadHostsOf(registries: string[]): string[] {
  return registries.flatMap((registry) => DOWNLOAD_HOSTS[registry] ?? []);
}
