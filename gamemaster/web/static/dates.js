// Times as the page shows them and as a search names them: in the browser's own zone, and in one form everywhere.

const IN_A_SEARCH = /\b(\d{4})-(\d\d)(?:-(\d\d)(?: (\d\d):(\d\d))?)?\b/;

export function dated(text) {
  const time = new Date(text);
  if (Number.isNaN(time.getTime())) return "no date";
  const parts = [time.getMonth() + 1, time.getDate(), time.getHours(), time.getMinutes()];
  const [month, day, hours, minutes] = parts.map((part) => String(part).padStart(2, "0"));
  return `${time.getFullYear()}-${month}-${day} ${hours}:${minutes}`;
}

/** A query for the server. A month, a day or a minute among its words becomes the times that it lies between. */
export function withTimes(query) {
  const found = IN_A_SEARCH.exec(query.q ?? "");
  if (!found) return query;
  const start = found.slice(1).filter(Boolean).map(Number);
  const end = [...start.slice(0, -1), start.at(-1) + 1];
  const [since, until] = [start, end].map(([year, month, ...rest]) => new Date(year, month - 1, ...rest).toISOString());
  return { ...query, q: query.q.replace(IN_A_SEARCH, " "), since, until };
}
