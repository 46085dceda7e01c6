# Save as .github/workflows/assets.yml. SCENE_TOOLS_DEB is a repository variable: the URL of a package that
# scripts/package has built on the same Ubuntu release.
name: assets
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Install scene-tools
        env:
          DEB: ${{ vars.SCENE_TOOLS_DEB }}
        run: |
          curl -fsSL "$DEB" -o /tmp/scene-tools.deb
          sudo apt-get update && sudo apt-get install -y /tmp/scene-tools.deb
      - name: Validate
        run: scene-validate assets --format github --html report.html
      - name: Compare pictures
        if: ${{ !cancelled() }}
        run: scene-render-offscreen assets --size 256x256 --out-dir pictures --compare references --diff differences
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: findings
          path: |
            report.html
            differences
