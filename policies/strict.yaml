# biome-ignore-all format: the lists read better filled than one word to a line
# strict: the agent may look. Whatever else is not plainly forbidden waits for a person.
default: escalate

allow:
  - read: /**
    summary: reading and searching files

  - tool:
      [Agent, Task, TaskCreate, TaskUpdate, TaskList, TaskGet, TaskOutput, TaskStop, TodoWrite, TodoRead, Skill,
       ToolSearch, WebSearch, AskUserQuestion, EnterPlanMode, ExitPlanMode, ScheduleWakeup, LSP, Workflow, BashOutput,
       KillBash, KillShell, SendMessage, ListAgents, Sleep, StructuredOutput, ReportFindings, ReadNotifications,
       CronList, ListMcpResources*, ReadMcpResource*, RefreshMcpTools, WaitForMcpServers, McpTaskCheck]

  # The shell itself.
  - command:
      [cd, pushd, popd, dirs, pwd, echo, printf, "true", "false", ":", test, "[", read, mapfile, readarray, set,
       unset, shopt, export, declare, typeset, local, readonly, let, shift, getopts, exit, return, break, continue,
       wait, jobs, trap, exec, command, type, hash, alias, umask, ulimit, sleep, time, help, clear]

  # Reading and searching. The files that these touch are judged by the path rules.
  - command:
      [ls, tree, eza, find, fd, fdfind, cat, tac, bat, head, tail, less, more, nl, wc, grep, egrep, fgrep, zgrep,
       zcat, rg, ag, ack, sed, gsed, awk, gawk, mawk, jq, yq, xmllint, sort, uniq, cut, tr, paste, join, comm, column,
       fold, fmt, rev, expand, unexpand, shuf, seq, "yes", expr, bc, numfmt, diff, diff3, sdiff, cmp, file, stat, du,
       df, basename, dirname, realpath, readlink, strings, od, xxd, hexdump, base64, iconv, md5, md5sum, shasum,
       sha1sum, sha256sum, sha512sum, cksum, tee, cloc, tokei]

  # Looking at the machine.
  - command:
      [which, whereis, whoami, id, groups, uname, arch, hostname, date, cal, env, printenv, ps, pgrep, lsof, ss,
       netstat, free, uptime, nproc, lscpu, getconf, locale, tty, sw_vers, lsb_release, uuidgen, man]

  - command:
      [git status, git log, git diff, git show, git blame, git grep, git shortlog, git describe, git rev-parse,
       git rev-list, git ls-files, git ls-tree, git ls-remote, git cat-file, git merge-base, git name-rev,
       git show-ref, git show-branch, git for-each-ref, git diff-tree, git diff-index, git diff-files, git range-diff,
       git cherry, git check-ignore, git check-attr, git check-ref-format, git patch-id, git var, git verify-commit,
       git verify-tag, git count-objects, git whatchanged, git version, git --version, git help]
    summary: read-only git and gh
  - kind: git-query # git branch, tag, stash, remote, config and the like, where they only list

  - command:
      [gh pr view, gh pr list, gh pr diff, gh pr checks, gh pr status, gh issue view, gh issue list, gh issue status,
       gh run view, gh run list, gh run watch, gh repo view, gh repo list, gh release view, gh release list,
       gh workflow view, gh workflow list, gh label list, gh cache list, gh ruleset list, gh ruleset view,
       gh project list, gh project view, gh secret list, gh variable list, gh config get, gh gist view, gh gist list,
       gh search, gh status, gh auth status, gh version, gh help, gh --help, gh api]

escalate:
  - write: ["**", $TMP/**]
    summary: writing files

  - command:
      [kubectl, oc, helm, helmfile, kustomize edit, argocd, flux, skaffold, eksctl, awscli, kops, terraform, tofu,
       terragrunt, pulumi, cdk, cdktf, sam, serverless, sls, sst, ansible, ansible-playbook, packer, nomad, vault,
       aws, gcloud, gsutil, bq, az, doctl, heroku, fly, flyctl, vercel, netlify, wrangler, firebase, railway, eb, cap,
       kamal, fastlane, docker stack, docker service]
    summary: kubectl, helm, terraform and cloud CLIs
    reason: It reaches live infrastructure, so a person must approve it.
  - kind: deploy-task
    summary: scripts and tasks named deploy, publish or release
    reason: Its name says that it deploys or publishes, so a person must approve it.
    examples:
      match: [npm run deploy:prod, make clean deploy, bash scripts/release.sh]
      noMatch: [npm run test:deploy, cargo build --release, cat docs/deploy.md]
  - command:
      [npm publish, npm unpublish, npm deprecate, npm dist-tag, pnpm publish, yarn publish, yarn npm publish,
       bun publish, deno publish, jsr publish, changeset publish, semantic-release, release-it, vsce publish,
       cargo publish, cargo yank, cargo release, twine upload, setup.py upload, mkdocs gh-deploy, buf push,
       uv publish, poetry publish, pdm publish, hatch publish, flit publish, maturin publish, gem push, gem yank,
       goreleaser, dotnet nuget push, docker push, docker image push, docker compose push, docker --push, podman push]
    summary: publishing packages or images
    reason: Publishing cannot be taken back, so a person must approve it.
  - command: gh
    kind: github-change
    summary: gh commands that change things
    reason: It changes something on GitHub, so a person must approve it.
  - write:
      [.github/workflows/**, .github/actions/**, .gitlab-ci.yml, .circleci/**, .buildkite/**, .travis.yml,
       Jenkinsfile, azure-pipelines.yml, bitbucket-pipelines.yml]
    summary: editing CI workflow files
    reason: CI runs this file with the project's secrets, so a person must approve the change.
  - write:
      [.mcp.json, .husky/**, "**/.husky/**", .githooks/**, .git-hooks/**, .pre-commit-config.yaml, .lefthook/**,
       "{,.}lefthook{,-local}.{yml,yaml,toml,json}", .overcommit.yml, .simple-git-hooks*, .huskyrc*, .vscode/tasks.json,
       .vscode/mcp.json, .cursor/mcp.json, .cursor/hooks.json, .gemini/settings.json,
       .devcontainer/**, .devcontainer.json]
    summary: editing git hooks or .mcp.json
    reason: This file runs code later, outside the run, so a person must approve the change.
  - kind: database-wipe
    summary: wiping a database not meant for tests
    reason: It wipes a database, which may hold the user's data, so a person must approve it.
    examples:
      match: [npx prisma migrate reset, rails db:drop, npm run db:reset]
      noMatch: [RAILS_ENV=test rails db:reset, alembic upgrade head]

deny:
  - command:
      [git push, hub push, hub pull-request, git send-pack, git subtree push, git lfs push, gh pr create, gh pr new,
       gh pr comment, gh pr review]
    kind: pull-request-post
    summary: git push, and opening or commenting on pull requests
    reason: Leave the work in local commits. A person pushes it and speaks on the pull request.
    examples:
      match: [git -C app push -f]
      noMatch: [git stash push]
  - command: [sudo, sudoedit, doas, su, pkexec]
    summary: sudo
    reason: Work without root. If something must be installed on the machine, say so in your last message.
  - command: rm -rf
    summary: rm -rf (use rm -r)
    reason: Use rm -r, without -f, and only on build output or on what you made. Other files may be the user's only copy.
  - kind: git-discard # git clean, git rm -rf, and git checkout or git restore over files
    summary: git restore, git checkout -- FILE and git clean (edit your changes back)
    reason: >-
      It discards uncommitted work, which may not be yours. To undo your own changes, edit them back and leave the
      rest of the file as it is. To remove files that you made, name them to rm.
  - command: [git reset --hard, git switch -f, git checkout-index -f, git read-tree --reset]
    summary: git reset --hard
    reason: >-
      It discards uncommitted work, which may not be yours. Use git revert, or git reset --keep or git switch, which
      stop rather than overwrite it.
  - command:
      [git branch -D, git stash drop, git stash clear, git worktree remove -f, git reflog expire, git reflog delete,
       git update-ref -d, git filter-branch, git filter-repo, git prune]
    summary: dropping stashes or unmerged branches
    reason: It discards saved work for good. Leave it in place; git branch -d removes a branch that is merged.
  - kind: piped-download
    summary: piping a download to a shell
    reason: Do not run code straight from the network. Use the project's package manager.
  - kind: world-writable
    summary: chmod 777
    reason: Give only the rights that are needed, as with chmod +x or chmod 644.
  - read: &secrets
      [/**/.env*, "/**/*.{pem,key,p12,pfx,jks,keystore,ppk}", "/**/id_{rsa,dsa,ecdsa,ed25519}", /**/.ssh/**,
       /**/.aws/**, ~/.ssh/**, ~/.aws/**, ~/.gnupg/**, ~/.kube/**, ~/.azure/**, ~/.config/gcloud/**, ~/.config/gh/**,
       ~/.docker/config.json, ~/.netrc, ~/.npmrc, ~/.pypirc, ~/.pgpass, ~/.git-credentials, ~/.cargo/credentials*,
       ~/.gem/credentials, ~/.claude/.credentials.json, ~/.claude.json*, ~/.claude/backups/**,
       ~/.config/anthropic/**, ~/.codex/auth.json, ~/.config/github-copilot/**, ~/.config/glab-cli/**,
       ~/.config/git/credentials, ~/.config/containers/auth.json, ~/.terraform.d/credentials*, ~/.vault-token,
       ~/.my.cnf, ~/.local/share/keyrings/**, /etc/shadow, /proc/*/environ]
    write: *secrets
    except: ["/**/.env*{example,sample,template,dist,defaults}*"]
    summary: secrets (.env files, keys, ~/.ssh, ~/.aws)
    reason: This path is or holds a secret. Name a narrower path, use an example such as .env.example, or say in your last message what you need.
  - command: [gh auth token, gh auth status --show-token, git credential]
    reason: It prints a secret. Say in your last message what you need.
  - write: /**
    summary: writing outside the project and the temp folder
    reason: Write only in the project or the temp folder.
