# Regenerates on Renovate's pull requests, and says in a comment what changes for users of the API.
name: Regenerate

on:
  pull_request:
    paths: [gen.hcl, go.mod]

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: regenerate-${{ github.head_ref }}
  cancel-in-progress: true

jobs:
  regenerate:
    if: startsWith(github.head_ref, 'renovate/') && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.head_ref }}
          fetch-depth: 0
          # The new provider runs in this job, and has no use for the token.
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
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
          # Exit code 3 means breaking changes, which are for the reviewer to judge.
          go tool kindgen diff --base "$(git merge-base HEAD "origin/$GITHUB_BASE_REF")" --format markdown \
            > "$RUNNER_TEMP/changes.md" || [ $? -eq 3 ]

      - name: Push and comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          git add --all
          if ! git diff --cached --quiet; then
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message 'Regenerate the API'
            gh auth setup-git
            git push
          fi
          gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/changes.md" --edit-last --create-if-none
