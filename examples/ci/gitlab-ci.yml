# Save as .gitlab-ci.yml. SCENE_TOOLS_DEB is a CI variable: the URL of a package that scripts/package has built on the
# same Debian release.
assets:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y curl ca-certificates
    - curl -fsSL "$SCENE_TOOLS_DEB" -o /tmp/scene-tools.deb && apt-get install -y /tmp/scene-tools.deb
  script:
    - scene-validate assets --format junit -o assets.xml --html report.html
    - scene-render-offscreen assets --size 256x256 --out-dir pictures --compare references --diff differences
  artifacts:
    when: always
    paths: [report.html, differences]
    reports:
      junit: assets.xml
