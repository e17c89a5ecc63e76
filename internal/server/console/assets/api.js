// Requests to fakelb's own routes. None of them changes anything.

// Refusal is the server's answer to a request that it cannot serve.
export class Refusal extends Error {}

// A connection that died in silence would otherwise stop the page for good.
const giveUpMilliseconds = 30_000;

export const get = (path, parameters = {}) => request(path, parameters, {});

export const post = (path, parameters, question) => request(path, parameters, { method: "POST", body: JSON.stringify(question) });

async function request(path, parameters, options) {
  const signal = AbortSignal.timeout(giveUpMilliseconds);
  const response = await fetch(`${path}?${queryOf(parameters)}`, { cache: "no-store", signal, ...options });
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error);
  return body;
}

// queryOf leaves empty parameters out.
export const queryOf = (parameters) => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
