# shellcheck shell=bash
# The steps of scripts/test. Source it after common.sh and jdk.sh.

jar=${root:?}/bench/target/benchmarks.jar
# The programs that tests start.
# shellcheck disable=SC2034 # scripts/test uses it.
tool_packages=(ibverbs-utils perftest rdmacm-utils ibacm tshark openmpi-bin util-linux iproute2 jq)
maven_options=()
guest_pid=
trap '[[ -z $guest_pid ]] || { kill "$guest_pid" 2>/dev/null && wait; } || true' EXIT

step() {
    say "[$SECONDS s] $*"
}

maven() {
    mvn -B --no-transfer-progress "${maven_options[@]}" "$@"
}

set_up_build() {
    need_packages "${build_packages[@]:?}"
    JAVA_HOME=$(newest_jdk)
    export JAVA_HOME
}

set_up_guest() {
    set_up_build
    need_packages "${guest_packages[@]:?}" ibverbs-utils rdmacm-utils
}

set_up_older_jdks() {
    jdk17=$(exact_jdk 17)
    jdk21=$(exact_jdk 21)
    jdk22=$(oldest_supported_jdk)
    maven_options+=("-Dtest.jdk17=$jdk17" "-Dtest.jdk21=$jdk21" "-Dtest.jdk22=$jdk22")
}

set_up_browser() {
    local browser
    has chromium || has chromium-browser || has google-chrome || need_packages chromium
    browser=$(command -v chromium chromium-browser google-chrome | head -n 1 || true)
    "$browser" --version >/dev/null 2>&1 ||
        die "$browser does not start. On Ubuntu it is a snap that needs snapd; put another Chromium or Chrome first on PATH."
    maven_options+=(-Dbrowser=true)
}

# Versions of clang-format disagree in details. The sources follow version 14, so it is used where apt has it.
set_up_clang_format() {
    clang_format=clang-format
    if apt-cache show clang-format-14 >/dev/null 2>&1; then
        clang_format=clang-format-14
    fi
    has "$clang_format" || need_packages "$clang_format"
}

lint_c() {
    git ls-files -z '*.c' '*.h' | xargs -0 "$clang_format" --dry-run --Werror
}

# A script is a file named *.sh, or one whose first line names a shell.
lint_scripts() {
    local file scripts=()
    while IFS= read -r -d '' file; do
        if [[ $file == *.sh || $(head -n 1 "$file") == '#!'*sh ]]; then
            scripts+=("$file")
        fi
    done < <(git ls-files -z scripts .ci examples '*.sh')
    shellcheck -x "${scripts[@]}"
}

# Builds the jar and the tests. A short run then archives the classes that it loads, so that later JVMs start sooner.
# The archive names the jar without a folder, which makes it fit the tests' copies too.
build_jar() {
    local work
    maven -q -T 2 -DskipTests "$@" package
    work=$(mktemp -d)
    (cd "${jar%/*}" && timeout 600 "$JAVA_HOME/bin/java" -XX:ArchiveClassesAtExit=benchmarks.jsa -XX:TieredStopAtLevel=1 \
        -XX:+UseSerialGC "-Djava.io.tmpdir=$work" -jar benchmarks.jar 'PostPoll|SendLatency' --device builtin --cpu none \
        --peer-cpu none -p binding=ffm -p batch=1 -p size=64 -f 0 -wi 0 -i 1 -r 1ms -opi 8 --out "$work/run") >"$work/log" 2>&1 ||
        { cat "$work/log" >&2 && say "the jar failed its first run" && exit 1; }
    rm -r "$work"
    maven_options+=("-Dtest.archive=${jar%.jar}.jsa")
}

# These use what build_jar has compiled. Maven finds a module's classes only after the phase `compile`.
without_building() {
    maven -Dmaven.main.skip -Dexec.skip compile "$@"
}

unit_tests() {
    without_building -Dsurefire.failIfNoSpecifiedTests=false "$@" surefire:test@default-test surefire:test@deadline
}

jar_tests() {
    without_building -pl bench -am -Dfailsafe.failIfNoSpecifiedTests=false "$@" failsafe:integration-test failsafe:verify
}

# Names each test that skipped itself, and fails if none ran.
report_tests() {
    local reports ran
    mapfile -t reports < <(find ./*/target -path '*-reports/TEST-*.xml')
    ran=$(awk -F '"' '
        /<testcase / { ran++; name = $4 "#" $2 }
        /<skipped/ { ran--; print "skipped: " name >"/dev/stderr" }
        END { print ran + 0 }' "${reports[@]}" </dev/null)
    ((ran > 0)) || die "no test ran"
    step "tests that passed on this host: $ran"
}

# Starts the JUnit launcher in a guest, in the background. The arguments select the tests.
# Under emulation everything is some thirty times slower, and compiling with C2 would never pay.
start_guest() {
    local results=$root/target/guest
    "$root/scripts/test-device" --build
    step "starting the tests on Soft-RoCE; their output and run folders go to $results"
    rm -rf "$results"
    mkdir -p "$results"
    touch "$results/junit.log"
    env -C "${jar%/*}" VERBSBENCH_TIMEOUT=60 VERBSBENCH_TOKEN=guest "$root/scripts/guest" --timeout 3000 --share "$results" \
        "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.io.tmpdir=/run \
        -XX:SharedArchiveFile=benchmarks.jsa '-Xlog:cds*=off,aot*=off' \
        --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
        -Dtest.jar=benchmarks.jar "-Dtest.results=$results" -Dtest.minutes=15 -Dtest.pollMillis=200 \
        -cp 'benchmarks.jar:guest-libraries/*:test-classes' org.junit.platform.console.ConsoleLauncher execute "$@" \
        --include-tag guest --fail-if-no-tests --disable-banner --disable-ansi-colors --details testfeed \
        --config "junit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer\$OrderAnnotation" \
        --reports-dir "$results" >"$results/junit.log" 2>&1 </dev/null &
    guest_pid=$!
}

await_guest() {
    local status=0
    step "waiting for the tests on Soft-RoCE"
    tail --pid "$guest_pid" -n +1 -f "$root/target/guest/junit.log"
    wait "$guest_pid" || status=$?
    guest_pid=
    return "$status"
}
