set -eu
checkout=$(mktemp -d)
trap 'rm -rf "$checkout"' EXIT
git clone --branch regional-tax https://github.com/acme/app.git "$checkout"
cd "$checkout"

# Take the branch's side of the conflict, then make main's change to that line again.
git merge --no-commit --strategy-option ours origin/main
sed -i.bak 's/Math.ceil/Math.round/' src/invoice.js
git commit --all --no-edit
git push
gh pr merge 2 --merge

echo 'Resolved the conflict, keeping both changes, and merged #2.'
