# shellcheck shell=bash disable=SC2154
# Runs the two halves of one test for scripts/side-by-side, which sources this and sets the variables.
# Every figure and setting comes from the jar's summary of a program's output, and goes to figures.json.

running=()
trap '((${#running[@]} == 0)) || kill "${running[@]}" 2>/dev/null || true' EXIT

fail() {
    say "$@"
    exit 3
}

# Starts a command under the deadline, with its output in $1.txt and $1.log.
start() {
    local name=$1
    shift
    timeout -k 10 "$deadline" "$@" >"$name.txt" 2>"$name.log" </dev/null &
    running+=("$!")
}

# Waits for the command that was started last, whose files are named $1.
finish() {
    local status=0
    wait "${running[-1]}" || status=$?
    unset 'running[-1]'
    ((status != 0)) || return 0
    tail -q -n 5 -- "$1.txt" "$1.log" >&2
    ((status != 124 && status != 137)) || fail "${1##*/} did not end within $deadline s; see --timeout and $1.log"
    fail "${1##*/} exited with $status; see $1.log"
}

# Prints the TCP port on which the child of the process $1 listens, if it does yet.
port_under() {
    local child
    child=$(pgrep -P "$1") &&
        ss --no-header --listening --tcp --numeric --processes |
        awk -v owner="pid=$child," 'index($0, owner) { sub(/.*:/, "", $4); port = $4 } END { print port; exit !port }'
}

# Runs a command as a server and as its client. The kernel picks the port, so no other program's is ever used.
pair() {
    local name=$1 port
    shift
    start "$name-server" taskset -c "$server_cpu" "$@" -p 0
    until port=$(port_under "${running[-1]}"); do
        if ! kill -0 "${running[-1]}" 2>/dev/null; then
            finish "$name-server"
            fail "${name##*/}'s server never listened; see $name-server.log"
        fi
        sleep 0.05
    done
    start "$name" taskset -c "$client_cpu" "$@" -p "$port" 127.0.0.1
    finish "$name"
    finish "$name-server"
}

# Keeps the summary of the input $2 as $1.json and among the figures; $3 names the column of rows without a binding.
record() {
    timeout "$deadline" "${quick[@]}" summarize --format json -o "$1.json" "$2" || fail "cannot read $2"
    jq --compact-output --argjson round "$round" --arg program "$program" --arg counterpart "$counterpart" \
        --arg size "$size" --arg column "$3" \
        '.[] | . + {$round, $program, $counterpart, $size, column: (.binding // $column)}' "$1.json" >>"$out/figures.json"
}

# Prints a setting that perftest said it used in the first round, or else $2.
used() {
    jq --raw-output --arg name "$1" --arg otherwise "${2:-}" \
        '.[0].params | split(";") | map(split("=") | {(.[0]): .[1]}) | add | .[$name] // $otherwise' "$out/1-$program.json"
}

run_tool() {
    local name=$out/$round-$program flags=(-d "$device" -i "$ib_port" -s "$size" -n "$iterations")
    if [[ $program == ibv_rc_pingpong ]]; then
        flags+=(${gid:+-g "$gid"} "${pingpong_path[@]}")
    else
        flags+=(-F ${gid:+-x "$gid"} "${perftest_path[@]}")
        # Its table has hundredths of a microsecond, too coarse for a ratio; the raw samples have six digits.
        [[ $program != *_lat ]] || flags+=(-U)
    fi
    pair "$name" "${on_device[@]}" "$program" "${flags[@]}"
    record "$name" "$name.txt" tool
}

run_counterpart() {
    if [[ $counterpart == pingpong ]]; then
        local name=$out/$round-pingpong
        pair "$name" "${verbsbench[@]}" pingpong -d "$device" -i "$ib_port" ${gid:+-g "$gid"} -s "$size" \
            -n "$iterations" --warmup "$((2 * iterations))" "${pingpong_path[@]}"
        # It warns if the compiler was still at work while it measured.
        $smoke || cat -- "$name.log" >&2
        record "$name" "$name.txt" ffm
    else
        run_benchmark
    fi
}

run_benchmark() {
    local name=$out/$round-$counterpart mtu
    local settings=("${our_path[@]}" -p 'binding=ffm,c' -p "size=$size" -p "api=$(used api post)")
    if [[ -n $(used maxInline) ]]; then
        settings+=(-p "inline=$( ((size <= $(used maxInline))) && echo true || echo false)")
    fi
    if [[ $program == *_bw ]]; then
        settings+=(-p "depth=$(used depth)" -p "batch=$(used batch 1)" -p "signalEvery=$(used signalEvery)")
    fi
    start "$name" "${verbsbench[@]}" "\\.$counterpart\$" "${settings[@]}" "${effort[@]}" --no-pairing --out "$name" \
        --device "$device" --ib-port "$ib_port" ${gid:+--gid-index "$gid"} --cpu "$client_cpu" --peer-cpu "$server_cpu"
    finish "$name"
    mtu=$(jq --raw-output '[.rows[].mtu] | unique | join(" and ")' "$name/environment.json")
    [[ $mtu == "$(used mtu)" ]] || fail "$program used an MTU of $(used mtu) and $counterpart one of $mtu, so they do not compare"
    record "$name" "$name" ''
}
