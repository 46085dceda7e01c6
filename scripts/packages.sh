# shellcheck shell=bash
# Installers for the other scripts to source. Each returns at once when there is nothing to do.

# install_debian PACKAGE...
install_debian() {
    local missing sudo=()
    mapfile -t missing < <(printf '%s\n' "$@" |
        grep -vxFf <(dpkg-query -Wf '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'))
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# install_npm FOLDER: what FOLDER/package.json lists.
install_npm() {
    cmp -s "$1/package.json" "$1/node_modules/.installed" && return
    # Node.js often comes from elsewhere, and then conflicts with the distribution's npm.
    command -v npm >/dev/null || install_debian nodejs npm
    npm install --prefix "$1" --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel error
    cp "$1/package.json" "$1/node_modules/.installed"
}
