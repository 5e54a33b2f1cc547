# The table of scripts/side-by-side, from the lines of the jar's summaries with their round, test and column.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;

def decimals($count):
    pow(10; $count) as $scale
    | (. * $scale | round) as $all
    | "\($all / $scale | floor).\($all % $scale + $scale | tostring | .[1:])";

def figure: decimals(if . < 1 then 4 elif . < 10 then 3 elif . < 100 then 2 else 1 end);

def scale: {"ns/op": 1e-3, "us/op": 1, "messages/s": 1e-6, "Gbit/s": 1}[.unit];

# A mean stands only beside a mean, and a median beside a median.
def measures:
    if . == "ibv_rc_pingpong" then
        {title: "round trip, mean (us)", metric: "primary", field: "mean"}
    elif endswith("_lat") then
        (if . == "ib_read_lat" then "round trip" else "half round trip" end) as $trip
        | {title: "\($trip), median (us)", metric: "primary", field: "p50"},
          {title: "\($trip), mean (us)", metric: "primary", field: "mean"}
    elif . == "ib_send_bw" then
        {title: "million messages/s", metric: "rate", field: "mean"}
    else
        {title: "Gbit/s", metric: "bandwidth", field: "mean"}
    end;

# One column's figure in each round.
def series($measure; $column):
    (map(.round) | unique | length) as $rounds
    | [sort_by(.round)[] | select(.column == $column and .metric == $measure.metric and .[$measure.field] > 0)]
    | if length == $rounds then map(.[$measure.field] * scale)
      else error("\($measure.title) is missing for \($column) in some round") end;

def cells($tool):
    ([., $tool] | transpose | map(.[0] / .[1])) as $ratios
    | "\(median | figure) | \($ratios | median | decimals(2)) (\($ratios | min | decimals(2)) to \($ratios | max | decimals(2)))";

. as $lines
| "| C tool | ours | bytes | figure | C tool | `ffm` | ratio | `c` | ratio |",
  "| --- | --- | ---: | --- | ---: | ---: | ---: | ---: | ---: |",
  (reduce .[].program as $each ([]; if index([$each]) then . else . + [$each] end) | .[] as $program
    | $lines | map(select(.program == $program))
    | ($program | measures) as $measure
    | series($measure; "tool") as $tool
    | "| `\($program)` | `\(.[0].counterpart)` | \(.[0].size) | \($measure.title) | \($tool | median | figure) | "
      + (series($measure; "ffm") | cells($tool)) + " | "
      + (if .[0].counterpart == "pingpong" then " |" else series($measure; "c") | cells($tool) end) + " |")
