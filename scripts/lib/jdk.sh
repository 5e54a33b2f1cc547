# shellcheck shell=bash
# Finds and installs JDKs. Source it after common.sh.

oldest_jdk=22
# What to install when there is none: the newest long-term release.
preferred_jdk=25

# Prints the home of every JDK, one a line, the user's own choice first.
jdk_homes() {
    local home on_path=
    if on_path=$(command -v javac); then
        on_path=$(readlink -f "$on_path")
    fi
    for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* \
        "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "${HOME:-}"/.jdks/* "${cache_dir:?}"/jdk*/lib/jvm; do
        if [[ -n $home && -x $home/bin/javac && -r $home/release ]]; then
            printf '%s\n' "$home"
        fi
    done
}

# Prints "VERSION HOME" for each JDK whose feature version is from $1 to $2, in the order of jdk_homes.
jdks_between() {
    local home version
    while IFS= read -r home; do
        version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
        if ((${version:-0} >= $1 && ${version:-0} <= $2)); then
            printf '%s %s\n' "$version" "$home"
        fi
    done < <(jdk_homes)
}

# Prints the newest JDK package with a version from $1 to $2 that apt offers, if any. Early-access
# builds, which some Ubuntu releases carry, are passed over.
jdk_package() {
    local package
    has apt-cache || return 0
    while IFS= read -r package; do
        if LC_ALL=C apt-cache policy "$package" | grep 'Candidate: [0-9]' | grep -v 'ea' >/dev/null; then
            printf '%s\n' "$package"
            return
        fi
    done < <(apt-cache search --names-only '^(openjdk-[0-9]+-jdk-headless|temurin-[0-9]+-jdk)$' |
        awk -F '[- ]' -v low="$1" -v high="$2" '$2 >= low && $2 <= high' | cut -d ' ' -f 1 | sort -t - -k 2,2nr)
}

install_jdk() {
    local low=$1 high=$2 wanted=$3 package version=$(($2 < preferred_jdk ? $2 : preferred_jdk))
    has apt-get && refresh_apt
    package=$(jdk_package "$low" "$high")
    if [[ -n $package ]] && { ((EUID == 0)) || ! has micromamba; }; then
        need_packages "$package"
    elif has micromamba; then
        say "installing JDK $version from conda-forge in $cache_dir/jdk$version"
        micromamba create -q -y -p "$cache_dir/jdk$version" -c conda-forge "openjdk=$version" >&2 </dev/null ||
            die "micromamba could not install JDK $version; its reason is above"
    else
        die "$wanted is needed, but none is installed and apt offers none.
Unpack one under ~/.jdks (Eclipse Temurin, for example), or put micromamba on PATH, then try again."
    fi
}

# Sets `jdks` to the lines of jdks_between $1 $2, installing one if there is none. $3 says that in words.
need_jdks() {
    jdks=$(jdks_between "$1" "$2")
    if [[ -z $jdks ]]; then
        install_jdk "$@"
        jdks=$(jdks_between "$1" "$2")
    fi
    [[ -n $jdks ]] || die "$3 was installed but cannot be found. Set JAVA_HOME to it."
}

# Each of these three prints a JDK's home.
users_jdk() {
    need_jdks "$oldest_jdk" 999 "JDK $oldest_jdk or later"
    sed -n '1s/^[0-9]* //p' <<<"$jdks"
}

newest_jdk() {
    need_jdks "$preferred_jdk" 999 "JDK $preferred_jdk or later"
    sort -s -k 1,1nr <<<"$jdks" | sed -n '1s/^[0-9]* //p'
}

# CI must test on exactly the oldest release. Elsewhere, where no package of it exists, the oldest at hand stands in.
oldest_supported_jdk() {
    if [[ -z ${CI:-} && -z $(jdks_between "$oldest_jdk" "$oldest_jdk")$(jdk_package "$oldest_jdk" "$oldest_jdk") ]] &&
        ! has micromamba; then
        say "JDK $oldest_jdk cannot be installed here, so its tests run on the oldest JDK that is installed"
        need_jdks "$oldest_jdk" 999 "JDK $oldest_jdk or later"
        sort -s -k 1,1n <<<"$jdks" | sed -n '1s/^[0-9]* //p'
        return
    fi
    exact_jdk "$oldest_jdk"
}

# Prints the home of a JDK of exactly the feature version $1.
exact_jdk() {
    need_jdks "$1" "$1" "JDK $1"
    sed -n '1s/^[0-9]* //p' <<<"$jdks"
}
