# Regenerates on Renovate's pull requests, and says in a comment what changes for users of the API.
name: Regenerate

on:
  pull_request:
    paths: ["gen.hcl", "go.mod"]

permissions: {}

concurrency:
  group: regenerate-${{ github.head_ref }}
  cancel-in-progress: true

jobs:
  # This job runs the new provider and the new kindgen, so it can only read, and keeps no credentials on disk.
  regenerate:
    if: startsWith(github.head_ref, 'renovate/') && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: "go.mod"
          cache: false
      - uses: opentofu/setup-opentofu@v1
        with:
          tofu_wrapper: false

      - name: Regenerate
        run: |
          go generate ./...
          go mod tidy
          go build ./...

      - name: Compare
        run: |
          mkdir "$RUNNER_TEMP/result"
          # Exit code 3 means breaking changes, which are for the reviewer to judge.
          go tool kindgen diff --config gen.hcl --format markdown \
            --base "$(git merge-base HEAD "origin/$GITHUB_BASE_REF")" > "$RUNNER_TEMP/result/changes.md" || [ $? -eq 3 ]
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/result/changes.patch"

      - uses: actions/upload-artifact@v6
        with:
          name: result
          path: ${{ runner.temp }}/result

  # This job can write, so it runs nothing from the pull request, and takes the other job's result only as data.
  publish:
    needs: regenerate
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
      - uses: actions/download-artifact@v7
        with:
          name: result
          path: ${{ runner.temp }}/result

      - name: Push
        run: |
          [ -s "$RUNNER_TEMP/result/changes.patch" ] || exit 0
          git apply --cached --whitespace=nowarn "$RUNNER_TEMP/result/changes.patch"
          if ! git diff --cached --quiet -- .github; then
            echo "Regenerating changed files in .github, which kindgen does not do, so nothing is pushed." >&2
            exit 1
          fi
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message 'Regenerate the API'
          git push origin "HEAD:refs/heads/$GITHUB_HEAD_REF"

      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/result/changes.md" --edit-last --create-if-none
