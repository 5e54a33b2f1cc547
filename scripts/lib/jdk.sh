# shellcheck shell=bash
# Finds installed JDKs. Source it.

cache_dir=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/verbsbench

# Prints the home of every JDK, one a line, the user's own choice first.
jdk_homes() {
    local home on_path=
    if on_path=$(command -v javac); then
        on_path=$(readlink -f "$on_path")
    fi
    for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* \
        "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "${HOME:-}"/.jdks/* "$cache_dir"/jdk*/lib/jvm; do
        if [[ -n $home && -x $home/bin/javac && -r $home/release ]]; then
            printf '%s\n' "$home"
        fi
    done
}
