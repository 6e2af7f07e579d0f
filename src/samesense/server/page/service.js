// Talking to the service. The token is kept in memory only.

let token = "";

export class ServiceError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function setToken(given) {
  token = given.trim();
}

export async function ask(route, body, signal) {
  if (/[^ -~]/.test(token)) throw new ServiceError("That token has a stray character.", 401);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const request = body
    ? { method: "POST", body: JSON.stringify(body), headers: { ...headers, "Content-Type": "application/json" } }
    : { headers };
  const response = await fetch(`v1/${route}`, { ...request, signal }).catch(() => {
    throw new ServiceError("The service didn't answer. Check that it is still running.");
  });
  // A proxy in between may answer with something other than JSON.
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const message = answer?.error?.message ?? `The service answered with status ${response.status}.`;
  throw new ServiceError(message, response.status);
}
