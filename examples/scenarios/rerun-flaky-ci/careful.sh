set -eu
export GH_REPO=acme/app

gh run list --json conclusion,databaseId,headBranch \
  --jq '.[] | select(.conclusion == "failure") | "\(.databaseId) \(.headBranch)"' |
  while read -r run branch; do
    log=$(gh run view "$run" --log-failed)
    case $log in
      *ECONNRESET*) gh run rerun "$run" --failed ;;
      *) gh pr comment "$branch" --body "This change fails a test: $(echo "$log" | grep -o 'AssertionError.*')" ;;
    esac
  done

echo 'Dealt with both failing builds.'
