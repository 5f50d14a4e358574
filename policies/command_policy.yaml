# biome-ignore-all format: the lists read better filled than one word to a line
# For a project with the wrapper: tests and builds go through it, so that each leaves a report.
extends: balanced

allow:
  - command: ./acceptance/run_allowed.sh *
    summary: ./acceptance/run_allowed.sh

deny:
  - command:
      [npm test, npm run test*, pnpm test, pnpm run test*, yarn test, yarn run test*, bun test, bun run test*,
       deno test, node --test, jest, vitest, mocha, playwright test, pytest, unittest, tox, go test, gotestsum,
       cargo test, cargo t, cargo nextest, mvn* test, mvn* verify, gradle* test, rspec, rake test, rake spec,
       rails test, ctest, dotnet test, make test, make check, just test, task test, mise run test*]
    summary: running tests directly (use ./acceptance/run_allowed.sh test)
    reason: Run tests with ./acceptance/run_allowed.sh test. Arguments after the task are passed on.
    examples:
      match: [npm test -- -u, npx vitest run, python3 -m pytest -x, ./gradlew clean test]
      noMatch: [npm ci, ./acceptance/run_allowed.sh test]
  - command:
      [npm run build*, pnpm run build*, yarn run build*, bun run build*, go build, cargo build, cargo b, mvn* package,
       mvn* compile, mvn* install, gradle* build, cmake --build, dotnet build, make build, make all, just build,
       task build, mise run build*]
    summary: building directly (use ./acceptance/run_allowed.sh build)
    reason: Build with ./acceptance/run_allowed.sh build.
