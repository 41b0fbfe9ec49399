// A table's first tab: is it fresh, can it be trusted, and where does it come from?

import { path } from "../api.js";
import { barChart, legend, strip } from "../charts.js";
import { h } from "../dom.js";
import { count, number, percent, promise, utc, words } from "../format.js";
import { lineageGraph } from "../graph.js";
import { icon } from "../icons.js";
import { downstreamOf, isStopped, relativesOf, upstreamOf } from "../lake.js";
import { href, layerOf, quarantineOf } from "../names.js";
import { checkList } from "../outcomes.js";
import { isEngineer, mayFeed } from "../role.js";
import { badge, card, command, facts, later, looksOf, muted, runLink, tableLink, tags, time } from "../widgets.js";
import { latestFiles, standingOf } from "./batches.js";

const BARS = 40;

export async function summary(subject) {
  const { api, lake, table } = subject;
  const checks = checkList(table.checks);
  const datasets = [...new Set([...upstreamOf(lake, [table.table])].flatMap((name) => lake.find(name).dataset ?? []))];
  return [
    h("div.beside", table.own && freshness(subject), trust(subject), origin(subject, datasets)),
    table.major !== null && mayFeed(table.dataset) ? later(batchCharts(subject)) : table.readable && !table.view && later(sizeChart(subject)),
    checks && card(table.last_batch ? `Checks of batch ${table.last_batch.batch_id}` : "Checks of the last build", checks),
    card("Lineage", lineageGraph(lake, relativesOf(lake, [table.table]), table.table)),
    later(latestFiles(api, datasets.filter(mayFeed))),
  ];
}

function answer(state, text = words(state)) {
  const { tone, shape } = looksOf(state);
  return h("p.lead", { class: tone }, icon(shape), text);
}

function freshness({ api, lake, table }) {
  if (table.view) {
    const inputs = table.inputs.map(lake.find).map((input) => h("div", tableLink(input.table), " ", badge(input.freshness?.state ?? input.health.state)));
    return card("Is it fresh?", answer("view", "A view is as fresh as its inputs"), inputs);
  }
  if (!table.freshness) {
    const advice = "A contract promises it with a latency in slaProperties, or with the setting expectedBy.";
    const known = lake.gaps.length === 0;
    return card("Is it fresh?", answer("unknown", known ? "Nothing is promised" : "Unknown"), known && isEngineer() && muted(advice));
  }
  const { state, deadline, breach } = table.freshness;
  const inherited = deadline && deadline.promised_by !== table.table;
  return card(
    "Is it fresh?",
    answer(breach && state === "empty" ? "overdue" : state),
    breach && h("p", breach.detail),
    deadline &&
      facts({
        "Data as of": deadline.as_of && time(deadline.as_of),
        [breach ? "Was due" : "Next due"]: time(deadline.due_at),
        Promise: [promise(deadline.promise), inherited && [", from ", tableLink(deadline.promised_by)]],
      }),
    breach && isEngineer() && command(breach.next_command),
    table.readable && later(timeInSla(api, table)),
  );
}

async function timeInSla(api, { table }) {
  const { items, share_in_sla, days } = await api.get(path`slas/${table}/history?limit=1000`);
  const since = Date.now() - days * 86_400_000;
  const periods = items.toReversed().map(({ in_sla, from, to, detail }) => ({
    value: (to ? new Date(to) : Date.now()) - Math.max(new Date(from), since),
    tone: in_sla ? "good" : "warn",
    title: `From ${utc(from)}: ${detail ?? "in SLA"}`,
  }));
  const text = `${percent(share_in_sla)} in SLA since ${utc(Math.max(new Date(items.at(-1)?.from ?? 0), since))}`;
  return share_in_sla !== null && h("div.stack", strip(periods), muted(text));
}

function trust({ table }) {
  const { health, checks, last_batch: batch, last_build: build, rejected, copy } = table;
  const passed = checks.filter(({ status }) => status === "passed").length;
  const stopped = isStopped(health.state) && layerOf(table.table) !== "bronze";
  const quarantine = href(["quarantine", quarantineOf(table.table)]);
  const contract = table.contract && `${table.contract} ${table.contract_version}`;
  return card(
    "Can I trust it?",
    answer(...standing(table, passed < checks.length)),
    (health.state !== "stale" || !table.own) && health.why && h("p", health.why, " ", health.run_id && runLink(health.run_id, "See the run")),
    stopped && table.rows > 0 && muted("Readers see the last good version."),
    facts({
      Contract: contract && isEngineer() ? h("a", { href: href(["tables", table.table, "contract"]) }, contract) : contract,
      Checks: checks.length > 0 && `${passed} of ${checks.length} passed`,
      "Last batch": batch && runLink(batch.run_id, `${batch.batch_id}, ${words(standingOf(batch)).toLowerCase()}`),
      "Last build": build && runLink(build.run_id, time(build.at)),
      "In PostgreSQL": copy && [badge(copy.state), " ", muted(copy.problem)],
      Quarantine: rejected > 0 && h("a", { href: quarantine }, count(rejected, "row")),
    }),
  );
}

function standing({ table, own, health, contract }, hasWarnings) {
  if (!own || (health.state !== "healthy" && health.state !== "stale")) {
    return [health.state];
  }
  if (layerOf(table) === "bronze") {
    return ["unchecked", "As it arrived, unchecked"];
  }
  if (hasWarnings) {
    return ["warning", "Published with warnings"];
  }
  return ["passed", contract ? "Its rows meet the contract" : "Built from checked tables"];
}

function origin({ lake, table }, datasets) {
  const upstream = upstreamOf(lake, [table.table]);
  const downstream = downstreamOf(lake, [table.table]);
  const consumers = lake.consumers.filter(({ reads }) => reads.some((read) => downstream.has(read)));
  const owners = new Set([...upstream].flatMap((name) => lake.find(name).owner ?? []));
  return card(
    "Where is it from, and who reads it?",
    facts({
      Owner: table.owner,
      "Inputs' owners": !table.owner && tags([...owners]),
      Domain: table.domain !== "default" && table.domain,
      "Built from": table.inputs.map((input) => h("div", tableLink(input))),
      Sources: tags(lake.sources.filter(({ feeds }) => feeds.some((fed) => upstream.has(fed))).map(({ name }) => name)),
      Datasets: !table.dataset && tags(datasets),
      // Another role is not shown the consumers of the tables that it cannot see.
      Consumers: consumers.length > 0 ? tags(consumers.map(({ name }) => name)) : isEngineer() && muted("None is registered"),
    }),
  );
}

async function batchCharts({ api, lake, table, declared }) {
  const majors = lake.datasets.find(({ name }) => name === table.dataset).majors.length;
  const verdicts = await api.first(path`verdicts/${table.dataset}?limit=${Math.min(BARS * majors, 1000)}`);
  const judged = verdicts
    .filter(({ major, status }) => major === table.major && status !== "inherited")
    .sort((a, b) => a.batch_id - b.batch_id)
    .slice(-BARS);
  const bar = (verdict, text, parts) => ({
    name: `batch ${verdict.batch_id}`,
    title: `Batch ${verdict.batch_id}, ${utc(verdict.ingested_at)}, ${verdict.status}: ${text}`,
    link: verdict.status === "expired" ? null : href(["runs", verdict.run_id]),
    parts,
  });
  const volume = judged.map((verdict) => {
    const { read, rejected } = verdict.rows;
    const others = { value: read - rejected, tone: verdict.status === "published" ? "accent" : "warn" };
    return bar(verdict, `${count(read, "row")}, ${number(rejected)} rejected`, [others, { value: rejected, tone: "bad" }]);
  });
  const rates = judged.map((verdict) => {
    const rate = verdict.rows.rejected / (verdict.rows.read || 1);
    return bar(verdict, `${percent(rate)} rejected`, [{ value: rate, tone: verdict.status === "blocked" ? "bad" : "quiet" }]);
  });
  const limit = declared && declared.max_rejected_percent / 100;
  const key = legend([["accent", "published"], ["warn", "not in the table"], ["bad", "rejected"]]);
  return (
    judged.length > 0 &&
    h(
      "div.beside",
      card(["Rows in each batch", key], barChart(volume, { format: number })),
      card(["Reject rate", declared && muted(`The limit is ${percent(limit)}`)], barChart(rates, { format: percent, limit })),
    )
  );
}

async function sizeChart({ api, table }) {
  const versions = await api.first(path`tables/${table.table}/versions?limit=${BARS}`);
  const bars = versions.toReversed().map(({ version, published_at, rows }) => ({
    name: `version ${version}`,
    title: `Version ${version}, ${utc(published_at)}: ${count(rows, "row")}`,
    parts: [{ value: rows, tone: "accent" }],
  }));
  return bars.length > 1 && card("Rows in each version", barChart(bars, { format: number }));
}
