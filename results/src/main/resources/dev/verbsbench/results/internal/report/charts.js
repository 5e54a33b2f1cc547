// Turns a Chart (see Chart.java) into ECharts options. It computes no statistic: only where things go.
// ECharts reads names as templates and as object keys, so it is given indices, and users' text only
// through formatter functions and text nodes.
"use strict";

const charts = (() => {
  const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, Arial, sans-serif';
  const LEGEND = 26;
  const FOOT = 50;
  const SYMBOLS = ["circle", "rect", "triangle", "diamond"];

  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
  const font = (size, tone = "muted") => ({ fontFamily: FONT, fontSize: size, color: colour(tone) });
  const measure = (text) => echarts.format.getTextRect(text, "12px " + FONT).width;
  const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
  const least = (numbers) => numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const pointsOf = (chart) => chart.series.flatMap((series) => series.points);
  const linesOf = (text) => text.split("\n");
  const sideways = (chart) => chart.kind !== "LINES";
  const baseline = (chart) => ({ show: !sideways(chart), onZero: false, lineStyle: { color: colour("muted") } });
  const hasLegend = (chart) => chart.series.some((series) => series.name !== "");

  function tick(exact) {
    const value = Number(exact.toPrecision(10));
    const size = Math.abs(value);
    if (size !== 0 && (size < 1e-4 || size >= 1e15)) return value.toExponential(1);
    const notation = size >= 1e6 ? "compact" : "standard";
    return value.toLocaleString("en-US", { notation, maximumSignificantDigits: 6 });
  }

  // Long benchmark names differ at both ends, so the middle goes.
  function shorten(text, width) {
    let shown = text;
    for (let keep = Math.min(text.length >> 1, 80); keep > 1 && measure(shown) > width; keep--) {
      shown = text.slice(0, keep - 1) + "…" + text.slice(1 - keep);
    }
    return shown;
  }

  function roundStep(span, ticks) {
    const power = 10 ** Math.floor(Math.log10(span / ticks));
    return power * [1, 2, 5, 10].find((factor) => span / (power * factor) <= ticks);
  }

  // One slow verb or binding would flatten all other bars.
  function usualPoints(chart) {
    const sizes = pointsOf(chart).map((point) => Math.abs(point.value)).sort((a, b) => a - b);
    return pointsOf(chart).filter((point) => Math.abs(point.value) <= 5 * sizes[sizes.length >> 1]);
  }

  // An interval from two forks can be many times its value. The axis makes only so much room for it,
  // and the rest is drawn as an arrow.
  function valueRange(chart, ticks) {
    const points = chart.cutsLongBars ? usualPoints(chart) : pointsOf(chart);
    const values = points.map((point) => point.value);
    const [smallest, largest] = [least(values), most(values)];
    const ends = points.flatMap((point) => (point.low === undefined ? [] : [point.low, point.high]));
    // ECharts rounds the ticks of a log axis to ten decimals, so smaller ones would be zero.
    if (chart.kind === "LINES" && smallest >= 1e-9 && largest / smallest > 30) {
      const power = (round, value) => 10 ** round(Math.log10(value));
      return { type: "log", min: power(Math.floor, smallest), max: power(Math.ceil, largest) };
    }
    const anchors = [0, ...(sideways(chart) ? chart.marks : []).flatMap((mark) => [mark.from, mark.to])];
    const [from, to] = [least([smallest, ...anchors]), most([largest, ...anchors])];
    const room = (to - from || 1) * (chart.kind === "DOTS" ? 1 : 0.5);
    const floor = chart.kind === "LINES" && smallest >= 0 ? 0 : from - room;
    const low = Math.max(least([from, ...ends]), floor);
    const high = Math.min(most([to, ...ends]), to + room);
    const step = roundStep(high - low || 1, ticks);
    // A whole step of empty axis is too much for an interval that only just passes zero.
    const min = low < 0 && low > -step / 4 && chart.kind === "BARS" ? -step / 4 : Math.floor(low / step) * step;
    const max = high === low ? low + step : Math.ceil(high / step) * step;
    return min === -step / 4 ? { type: "value", min, max, splitNumber: ticks, sliver: true } : { type: "value", min, max, interval: step };
  }

  function axis(title, gap, settings, label) {
    return {
      name: title,
      nameLocation: "middle",
      nameGap: gap,
      nameTextStyle: font(12),
      axisLine: { show: false },
      axisTick: { show: false },
      splitLine: { lineStyle: { color: colour("rule") } },
      axisLabel: { ...font(11), formatter: tick, hideOverlap: true, ...label },
      ...settings,
    };
  }

  function valueAxis(chart, range) {
    const title = chart.valueTitle + (range.type === "log" ? ", log scale" : "");
    return axis(title, sideways(chart) ? 28 : 60, range, { showMinLabel: !range.sliver });
  }

  function categoryAxis(chart, labelWidth) {
    const data = chart.categories.map((_, index) => String(index));
    const formatter = (index) => linesOf(chart.categories[index]).map((line) => shorten(line, labelWidth)).join("\n");
    const label = sideways(chart) ? { ...font(12, "ink"), formatter, lineHeight: 14, interval: 0, hideOverlap: false } : { formatter };
    const settings = { type: "category", data, inverse: sideways(chart), axisLine: baseline(chart) };
    return { place: (at) => at, axis: axis(chart.positionTitle, 28, settings, label) };
  }

  // ECharts' own log axis cannot space its ticks evenly, so this is a plain axis of exponents.
  function numberAxis(chart, width) {
    const places = pointsOf(chart).map((point) => point.at);
    const settings = { type: "value", axisLine: baseline(chart), splitLine: { show: false } };
    if (least(places) <= 0 || most(places) / least(places) < 8) {
      const minInterval = places.every(Number.isInteger) ? 1 : 0;
      return { place: (at) => at, axis: axis(chart.positionTitle, 28, { ...settings, minInterval, scale: true }) };
    }
    const binary = places.filter((at) => Number.isInteger(Math.log2(at))).length * 2 > places.length;
    const place = binary ? Math.log2 : Math.log10;
    const min = Math.floor(place(least(places)));
    const interval = Math.ceil((place(most(places)) - min) / Math.max(2, Math.floor(width / 55)));
    const max = min + interval * Math.ceil((place(most(places)) - min) / interval);
    const prefixed = (power) => 2 ** (power % 10) + ["Ki", "Mi", "Gi", "Ti"][Math.floor(power / 10) - 1];
    const formatter = (power) => (binary && power >= 10 && power < 50 ? prefixed(power) : tick((binary ? 2 : 10) ** power));
    return { place, axis: axis(chart.positionTitle + ", log scale", 28, { ...settings, min, max, interval }, { formatter }) };
  }

  function whisker(point, range, place, upright, stroke) {
    if (point.low === undefined) return [];
    const line = (points) => ({ type: "polyline", shape: { points }, style: { stroke, fill: "none", lineWidth: 1.2 }, silent: true });
    const end = (value, direction) => {
      const shown = Math.min(Math.max(value, range.min), range.max);
      const [x, y] = place(shown);
      const back = shown === value ? 0 : 5 * direction;
      const cap = upright ? [[x - 3, y + back], [x, y], [x + 3, y + back]] : [[x - back, y - 3], [x, y], [x - back, y + 3]];
      return { tip: [x, y], cap };
    };
    const [low, high] = [end(point.low, -1), end(point.high, 1)];
    return [line([low.tip, high.tip]), line(low.cap), line(high.cap)];
  }

  function sidewaysSeries(chart, series, index, range) {
    const fill = colour(series.colour);
    const lanes = chart.kind === "BARS" ? chart.series.length : 1;
    const renderItem = (item, api) => {
      const point = series.points[item.dataIndex];
      const lane = Math.min(20, (api.size([0, 1])[1] - 10) / lanes);
      const shift = lanes === 1 ? 0 : (index - (lanes - 1) / 2) * lane;
      const place = (value) => [api.coord([value, point.at])[0], api.coord([value, point.at])[1] + shift];
      const shown = Math.min(Math.max(point.value, range.min), range.max);
      const [x, y] = place(shown);
      const children = [];
      if (shown !== point.value && chart.cutsLongBars) {
        const [zero, neck, half] = [place(0)[0], x - 8 * Math.sign(point.value), lane / 2 - 1];
        const points = [[zero, y - half], [neck, y - half], [x, y], [neck, y + half], [zero, y + half]];
        children.push({ type: "polygon", shape: { points }, style: { fill, opacity: 0.4 } });
      } else if (chart.kind === "BARS") {
        const zero = place(0)[0];
        const shape = { x: Math.min(x, zero), y: y - lane / 2 + 1, width: Math.max(1, Math.abs(x - zero)), height: lane - 2 };
        children.push({ type: "rect", shape, style: { fill, opacity: 0.78 } }, ...whisker(point, range, place, false, colour("ink")));
      } else {
        const shape = { cx: x, cy: y, r: 4 };
        children.push(...whisker(point, range, place, false, fill), { type: "circle", shape, style: { fill, opacity: 0.8 } });
      }
      if (point.label) {
        const after = place(Math.min(Math.max(point.high ?? point.value, chart.kind === "BARS" ? 0 : -Infinity), range.max))[0];
        const style = { text: point.label, x: after + 7, y, verticalAlign: "middle", font: "11px " + FONT, fill: colour("ink") };
        children.push({ type: "text", style });
      }
      return { type: "group", children };
    };
    const data = series.points.map((point) => [point.value, point.at]);
    return [{ type: "custom", id: String(index), name: "s" + index, color: fill, renderItem, data, z: 3 }];
  }

  function lineSeries(chart, series, index, range, position) {
    const stroke = colour(series.colour);
    const shared = { name: "s" + index, color: stroke, data: series.points.map((point) => [position(point.at), point.value]) };
    const renderItem = (item, api) => {
      const point = series.points[item.dataIndex];
      return { type: "group", children: whisker(point, range, (value) => api.coord([position(point.at), value]), true, stroke) };
    };
    const symbol = SYMBOLS[index % SYMBOLS.length];
    const lineStyle = { width: 1.8 };
    return [
      { ...shared, type: "line", id: String(index), symbol, symbolSize: 7, showAllSymbol: true, lineStyle },
      { ...shared, type: "custom", renderItem, silent: true },
    ];
  }

  function markSeries(chart, range, position) {
    const renderItem = (item, api) => {
      const mark = chart.marks[item.dataIndex];
      const area = item.coordSys;
      const x = (at) => api.coord([position(at), sideways(chart) ? 0 : range.max])[0];
      const [left, right] = [x(mark.from), x(mark.to)];
      const shape = { x: left, y: area.y, width: Math.max(1, right - left), height: area.height };
      const style = { fill: colour("muted"), opacity: left === right ? 0.7 : 0.12 };
      const text = { text: mark.label, x: (left + right) / 2, y: area.y - 3, align: "center", verticalAlign: "bottom" };
      const label = { type: "text", style: { ...text, font: "11px " + FONT, fill: colour("muted") } };
      return { type: "group", children: [{ type: "rect", shape, style }, label] };
    };
    const data = chart.marks.map((mark) => [position(mark.from), sideways(chart) ? 0 : range.max]);
    return { type: "custom", renderItem, data, silent: true, z: 1 };
  }

  function tooltip(chart) {
    const formatter = (item) => {
      const series = chart.series[item.seriesId];
      const point = series.points[item.dataIndex];
      const where = chart.categories[point.at] ?? `${chart.positionTitle}: ${point.at}`;
      const tip = document.createElement("div");
      tip.className = "tip";
      tip.textContent = [series.name, where, point.note].filter(Boolean).join("\n");
      return tip;
    };
    return { formatter, confine: true, backgroundColor: colour("card"), textStyle: font(12, "ink") };
  }

  function legendHeight(chart, width) {
    if (!hasLegend(chart)) return 0;
    let [rows, used] = [1, 0];
    for (const series of chart.series) {
      const item = 37 + measure(shorten(series.name, width - 70));
      if (used > 0 && used + item > width - 20) [rows, used] = [rows + 1, 0];
      used += item;
    }
    return rows * LEGEND;
  }

  const wrapped = (size, tone, width) => ({ ...font(size, tone), width: width - 20, overflow: "break", lineHeight: size + 4 });
  const titleStyle = (width) => ({ ...wrapped(14, "ink", width), fontWeight: "bold" });
  const textHeight = (text, style) => new echarts.graphic.Text({ style: { text, ...style } }).getBoundingRect().height;
  const headingHeight = (chart, width) =>
    18 + textHeight(chart.title, titleStyle(width)) + textHeight(chart.subtitle, wrapped(12, "muted", width));
  const top = (chart, width) => headingHeight(chart, width) + legendHeight(chart, width) + 14;

  function height(chart, width) {
    const row = chart.kind === "BARS" ? 10 + 17 * chart.series.length : 22;
    const label = 6 + 14 * most(chart.categories.map((name) => linesOf(name).length));
    return top(chart, width) + (sideways(chart) ? chart.categories.length * Math.max(row, label) : 250) + FOOT;
  }

  // On a phone, a label's further figures would leave no room for the bars.
  function withShortLabels(chart) {
    const brief = (point) => ({ ...point, label: point.label?.split(" · ")[0] });
    return { ...chart, series: chart.series.map((series) => ({ ...series, points: series.points.map(brief) })) };
  }

  function options(whole, width) {
    const chart = width < 500 ? withShortLabels(whole) : whole;
    const labelWidth = sideways(chart) ? Math.min(most(chart.categories.flatMap(linesOf).map(measure)), width * 0.42) : 110;
    const labelRoom = most(pointsOf(chart).map((point) => measure(point.label ?? "")));
    const [left, right] = sideways(chart) ? [labelWidth + 22, Math.max(28, labelRoom + 8)] : [84, 36];
    const range = valueRange(chart, sideways(chart) ? Math.max(2, Math.min(10, Math.floor((width - left - right) / 70))) : 6);
    const values = valueAxis(chart, range);
    const { place, axis: positions } = chart.categories.length > 0 ? categoryAxis(chart, labelWidth) : numberAxis(chart, width - left - right);
    const draw = sideways(chart) ? sidewaysSeries : lineSeries;
    return {
      animation: false,
      backgroundColor: colour("card"),
      title: {
        text: chart.title,
        subtext: chart.subtitle,
        left: 5,
        top: 5,
        itemGap: 4,
        textStyle: titleStyle(width),
        subtextStyle: wrapped(12, "muted", width),
      },
      legend: {
        show: hasLegend(chart),
        left: 5,
        top: headingHeight(chart, width) + 3,
        itemWidth: sideways(chart) ? 12 : 20,
        itemHeight: 10,
        itemGap: 12,
        itemStyle: { opacity: sideways(chart) ? 0.8 : 1 },
        textStyle: font(12, "ink"),
        formatter: (name) => shorten(chart.series[name.slice(1)].name, width - 70),
        data: chart.series.map((_, index) => "s" + index),
      },
      grid: { left, right, top: top(chart, width), bottom: FOOT },
      tooltip: tooltip(chart),
      xAxis: sideways(chart) ? values : positions,
      yAxis: sideways(chart) ? positions : values,
      series: [...chart.series.flatMap((series, index) => draw(chart, series, index, range, place)), markSeries(chart, range, place)],
    };
  }

  return { height, options };
})();
