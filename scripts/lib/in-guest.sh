# shellcheck shell=bash
# What every check on Soft-RoCE starts with. Source it after common.sh.

[[ -d /sys/class/infiniband/rxe0 ]] || die "there is no rxe0; run this through scripts/guest"
jar=${root:?}/bench/target/benchmarks.jar classes=$root/bench/target/test-classes
[[ -f $jar && -d $classes ]] || die "build first, with 'mvn verify'"

# Under emulation everything is some thirty times slower, and compiling with C2 would never pay.
export VERBSBENCH_TIMEOUT=60
java=("${JAVA_HOME:?}/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.io.tmpdir=/run)

# Runs a main class of the tests, named from below dev.verbsbench.bench.
run_class() {
    "${java[@]}" --enable-native-access=ALL-UNNAMED -cp "$jar:$classes" "dev.verbsbench.bench.$1" "${@:2}"
}
