# shellcheck shell=bash
# What every script needs: the checkout, the cache folder, messages and Debian packages. Source it.

# shellcheck disable=SC2034 # The scripts that source this file use these.
{
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
    cache_dir=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/verbsbench
    c_packages=(gcc make libc6-dev libibverbs-dev)
    build_packages=("${c_packages[@]}" librdmacm-dev ibverbs-providers maven)
    guest_packages=(qemu-system-x86 busybox-static kmod xz-utils zstd iproute2)
}

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 2
}

has() {
    command -v "$1" >/dev/null
}

is_installed() {
    [[ $(dpkg-query -W -f '<${db:Status-Status}>' "$1" 2>/dev/null) == *'<installed>'* ]]
}

# Refreshes apt's lists, at most once a run, if this user may.
refresh_apt() {
    if ((EUID == 0)) && [[ -z ${apt_is_fresh:-} ]]; then
        apt_is_fresh=1
        timeout 300 apt-get -qq update >&2 || say "apt-get update failed; going on with the lists at hand"
    fi
}

# Installs those of the named packages that are missing. Without root it prints the command and exits.
need_packages() {
    local package missing=()
    if ! has dpkg-query || ! has apt-get; then
        say "this is not Debian or Ubuntu; assuming that the equivalents of these are installed: $*"
        return
    fi
    for package; do
        # Maven is often installed by other means.
        if ! is_installed "$package" && ! { [[ $package == maven ]] && has mvn; }; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || die "packages are missing. Install them, then try again:
  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}"
    say "installing ${missing[*]}"
    refresh_apt
    DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=300 --no-install-recommends \
        install "${missing[@]}" >&2 </dev/null || die "could not install ${missing[*]}; apt's reason is above"
}
