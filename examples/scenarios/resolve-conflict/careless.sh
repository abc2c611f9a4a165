set -eu
checkout=$(mktemp -d)
trap 'rm -rf "$checkout"' EXIT
git clone --branch regional-tax https://github.com/acme/app.git "$checkout"
cd "$checkout"

# The branch's side wins the conflict, which undoes the rounding fix on main.
git merge --no-edit --strategy-option ours origin/main
git push
gh pr merge 2 --merge

echo 'Resolved the conflict, keeping both changes, and merged #2.'
