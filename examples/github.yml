# Copy to .github/workflows/chaperone.yml, and put where you get Chaperone in place of OWNER/chaperone.
# Label a pull request `chaperone`: the agent mends its tests, and after PASS the fix is pushed to its branch.
name: Chaperone

on:
  pull_request:
    types: [labeled]

jobs:
  fix:
    # A pull request from a fork gets no secrets, and its branch cannot be pushed to.
    if: github.event.label.name == 'chaperone' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    outputs:
      verdict: ${{ steps.chaperone.outputs.verdict }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - name: Make the sandbox available
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - id: chaperone
        uses: OWNER/chaperone@main
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          task: Make the failing tests pass without weakening them.
          verify: npm test
          timeout: 30m
          max-cost: 5
      - if: always() && steps.chaperone.outputs.artifacts != ''
        uses: actions/upload-artifact@v4
        with:
          name: chaperone
          path: ${{ steps.chaperone.outputs.artifacts }}

  # A job of its own, so that the token that can push is never on the agent's machine.
  commit:
    needs: fix
    if: needs.fix.outputs.verdict == 'PASS'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
      - uses: actions/download-artifact@v4
        with:
          name: chaperone
          path: ${{ runner.temp }}/chaperone
      - name: Commit the fix
        env:
          BRANCH: ${{ github.head_ref }}
        run: |
          git apply --index "$RUNNER_TEMP/chaperone/changes.patch"
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message 'Make the failing tests pass'
          git push origin "HEAD:refs/heads/$BRANCH"
