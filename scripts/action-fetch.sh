#!/usr/bin/env bash
# A step of action.yml: turns the input config-ref into a commit that this clone has.
set -euo pipefail

ref=$INPUT_CONFIG_REF
[[ -n $ref ]] || exit 0

fetch() {
  local depth=()
  # On a full clone, --depth would cut the history that later steps may need.
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then depth=(--depth=1); fi
  if [[ -n $INPUT_GITHUB_TOKEN ]]; then
    # In the environment the token is neither stored nor listed by ps. The empty value drops a header left by checkout.
    local key="http.$GITHUB_SERVER_URL/.extraheader" credentials
    credentials=$(printf 'x-access-token:%s' "$INPUT_GITHUB_TOKEN" | base64 | tr -d '\n')
    export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0=''
    export GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1="Authorization: basic $credentials"
  fi
  git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} -- origin "$1"
}

# A name is always asked of origin: the checkout of a pull request may have a branch of the same name.
if [[ $ref =~ ^[0-9a-f]{40,64}$ ]] && git cat-file -e "$ref^{commit}" 2>/dev/null; then
  found=$ref
elif git check-ref-format --allow-onelevel "refs/$ref" && fetch "${ref#origin/}"; then
  found=FETCH_HEAD
else
  echo '::error title=Chaperone::config-ref could not be fetched from origin. Give a branch, a tag or a full commit id.'
  exit 2
fi
commit=$(git rev-parse --verify "$found^{commit}")
echo "commit=$commit" >>"$GITHUB_OUTPUT"
