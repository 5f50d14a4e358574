# Copy into .gitlab-ci.yml. Start `chaperone` by hand on a merge request: the agent mends its tests, and after PASS
# the fix is pushed to its branch. Set these CI/CD variables:
#   CHAPERONE_GIT_URL   where you get Chaperone
#   ANTHROPIC_API_KEY   masked
#   PUSH_TOKEN          masked, with write_repository, and scoped to the environment chaperone-push,
#                       so that the agent's job does not get it

chaperone:
  image: node:22
  timeout: 45m
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: manual
      # Without this, a manual job that nobody starts blocks the pipeline.
      allow_failure: true
  before_script:
    - git clone --depth 1 "$CHAPERONE_GIT_URL" /opt/chaperone
    - (cd /opt/chaperone && npm ci --include=dev && npm run build)
    - export CHAPERONE_DIR=/opt/chaperone
    - npm ci
  script:
    - git fetch --depth 1 origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - >-
      node "$CHAPERONE_DIR/dist/cli.js" run --claude "$CHAPERONE_DIR/node_modules/.bin/claude"
      --config-ref "$(git rev-parse FETCH_HEAD)" --verify 'npm test' --timeout 30m --max-cost 5
      'Make the failing tests pass without weakening them.'
  artifacts:
    when: always
    paths: [acceptance/artifacts/latest/]
    reports:
      junit: acceptance/artifacts/latest/junit.xml

# The first job is allowed to fail, so this one looks at the verdict itself.
chaperone-commit:
  image: node:22
  needs: [chaperone]
  environment:
    name: chaperone-push
    action: access
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - node -e 'process.exit(Number(require("./acceptance/artifacts/latest/result.json").verdict !== "PASS"))'
    - git apply --index acceptance/artifacts/latest/changes.patch
    - git -c user.name="$GITLAB_USER_NAME" -c user.email="$GITLAB_USER_EMAIL" commit --message 'Make the failing tests pass'
    - git push "https://oauth2:$PUSH_TOKEN@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git" "HEAD:refs/heads/$CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"
