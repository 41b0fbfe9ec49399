import { path } from "../api.js";
import { h } from "../dom.js";
import { number, utc } from "../format.js";
import { href, shellWord } from "../names.js";
import { isEngineer } from "../role.js";
import { badge, card, command, facts, heading, later, list, muted, nothing, notice, tags, time } from "../widgets.js";

const stateOf = ({ stopped, moved }) => (stopped.length > 0 ? badge("blocked") : moved.length > 0 ? badge("behind") : badge("built"));

export async function environments({ api, renewIn }) {
  const all = await api.all("environments");
  renewIn(10);
  const advice = "An environment builds a change from production's data, where no reader sees it.";
  return [
    heading("Environments", { below: "Changes that are built beside production, and not promoted yet." }),
    card(
      null,
      all.length === 0
        ? nothing("No environments", advice, "assay apply DIR --env NAME")
        : list("Environments", all, {
            State: stateOf,
            Environment: ({ name }) => h("a", { href: href(["environments", name]) }, name),
            Changes: ({ changes }) => tags(changes),
            By: ({ owner }) => owner,
            Applied: ({ applied_at }) => time(applied_at),
            Expires: ({ expires_at }) => time(expires_at),
          }),
    ),
  ];
}

export async function environment({ api, segments: [name] }) {
  const found = (await api.all("environments")).find((each) => each.name === name);
  if (!found) {
    return [heading(name), card(null, nothing("There is no such environment", "It may have been promoted or dropped, or have expired."))];
  }
  const { owner, applied_at, expires_at, changes, stopped, moved } = found;
  return [
    heading(name, { beside: stateOf(found), below: [`Applied by ${owner} `, time(applied_at), " · expires ", time(expires_at)] }),
    moved.length > 0 && notice("warn", "Production has changed since", h("p", `${moved.join(", ")}. Apply the project in this environment again before promoting it.`)),
    card(
      "What it changes",
      h("div", changes.length > 0 ? tags(changes) : muted("Nothing")),
      isEngineer() && stopped.length + moved.length === 0 && h("div.row", "To promote it:", command(`assay env promote ${shellWord(name)}`)),
    ),
    later(difference(api, name)),
  ];
}

async function difference(api, name) {
  const { as_of, tables } = await api.get(path`diffs/${name}`);
  return [as_of && h("p.muted", `Built from production's data as of ${utc(as_of)}.`), tables.map(table)];
}

function table({ table: name, movement, trouble, same_batches }) {
  const columns = (some) => tags(some.map((column) => `${column.name} ${column.type}`));
  const isNew = movement?.rows_before === null;
  return card(
    [name, trouble && badge("blocked")],
    trouble && h("p", trouble),
    movement && !isNew && !same_batches && notice("warn", "Production has no version of the same batches, so the data may be what differs."),
    movement &&
      facts({
        Rows: isNew ? `${number(movement.rows_after)}, in a new table` : `${number(movement.rows_before)} in production, ${number(movement.rows_after)} here`,
        "Rows that differ": !isNew && `${number(movement.rows_gone)} only in production, ${number(movement.rows_new)} only here`,
        "New columns": !isNew && columns(movement.columns_new),
        "Columns that go": columns(movement.columns_gone),
      }),
    movement?.totals.length > 0 &&
      list(`Totals of ${name}`, movement.totals, {
        "Sum of": ({ column, before, after }) => [h("code", column), " ", before !== null && after !== null && before !== after && badge("warning", "Differs")],
        "#In production": !isNew && (({ before }) => before),
        "#Here": ({ after }) => after,
      }),
  );
}
