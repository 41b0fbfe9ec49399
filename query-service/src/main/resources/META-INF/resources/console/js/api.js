import { token } from "./session.js";

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},]/g;

/** An RFC 9457 problem, or a server that did not answer. */
export class Problem extends Error {
  constructor(code, detail, status) {
    super(detail);
    this.code = code;
    this.status = status;
  }
}

/** A template tag that keeps each value one path segment or one parameter. */
export function path(parts, ...values) {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/** The REST API, for one page: leaving the page stops its calls, and the server then stops its queries. */
export class Api {
  constructor(signal) {
    this.signal = signal;
  }

  async get(route) {
    return (await this.#call(route)).json();
  }

  /** What these routes give, without those that are not there. */
  async existing(routes) {
    const orNothing = (error) => (error.status === 404 ? [] : Promise.reject(error));
    return (await Promise.all(routes.map((route) => this.get(route).catch(orNothing)))).flat();
  }

  async post(route, body = {}) {
    return (await this.#call(route, JSON.stringify(body))).json();
  }

  async upload(route, file) {
    return (await this.#call(route, file, "application/octet-stream")).json();
  }

  /** The first page of a list. */
  async first(route) {
    return (await this.get(route)).items;
  }

  /** Every page of a list. */
  async all(route) {
    const start = `${route}${route.includes("?") ? "&" : "?"}limit=1000`;
    let page = await this.get(start);
    const items = page.items;
    while (page.next) {
      page = await this.get(start + path`&after=${page.next}`);
      items.push(...page.items);
    }
    return items;
  }

  /** @returns {Promise<{columns: {name: string, type: string}[], rows: ?string[][], truncated: boolean}>} */
  async query(sql, limit) {
    const json = await (await this.#call(`queries?limit=${limit}`, JSON.stringify({ sql }))).text();
    return { ...JSON.parse(json), rows: rowsAsText(json) };
  }

  async parquet(sql) {
    return (await this.#call("queries/parquet", JSON.stringify({ sql }))).blob();
  }

  async #call(route, body, type = "application/json") {
    const headers = { Authorization: `Bearer ${token()}`, ...(body && { "Content-Type": type }) };
    let reply;
    try {
      const method = body ? "POST" : "GET";
      reply = await fetch(`../v1/${route}`, { method, headers, body, cache: "no-store", signal: this.signal });
    } catch (failure) {
      this.signal.throwIfAborted();
      throw new Problem("UNREACHABLE", `query-service is out of reach (${failure.message}). See \`assay status\`.`);
    }
    if (reply.status === 429) {
      await new Promise((resume) => setTimeout(resume, 1000 * (Number(reply.headers.get("Retry-After")) || 1)));
      return this.#call(route, body, type);
    }
    if (reply.ok) {
      return reply;
    }
    if (reply.headers.get("Content-Type")?.startsWith("application/problem+json")) {
      const { code, detail } = await reply.json();
      throw new Problem(code, detail, reply.status);
    }
    throw new Problem("UNREACHABLE", `The server answered HTTP ${reply.status}, and not as Assay does.`);
  }
}

/** Cuts the cells out of the reply as they are written, since JSON.parse would round long numbers. */
function rowsAsText(json) {
  const rows = [];
  let depth = 0;
  let field = null;
  let start = 0;
  for (const { 0: mark, index } of json.matchAll(JSON_TOKEN)) {
    if (field === '"rows"' && depth === 3 && (mark === "," || mark === "]")) {
      const cell = json.slice(start, index).trim();
      rows.at(-1).push(cell === "null" || cell.startsWith('"') ? JSON.parse(cell) : cell);
      start = index + 1;
    }
    if (mark === "[" || mark === "{") {
      depth += 1;
      if (field === '"rows"' && depth === 3) {
        rows.push([]);
        start = index + 1;
      }
    } else if (mark === "]" || mark === "}") {
      depth -= 1;
    } else if (depth === 1) {
      field = mark;
    }
  }
  return rows;
}
