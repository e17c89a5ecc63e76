// Refusal is the server's answer to a request that it cannot serve.
export class Refusal extends Error {}

// get reads one of fakelb's routes. The console sends no other kind of request.
export async function get(path, parameters = {}) {
  const response = await fetch(`${path}?${queryOf(parameters)}`, { cache: "no-store" });
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error);
  return body;
}

// queryOf leaves empty parameters out.
export const queryOf = (parameters) => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
