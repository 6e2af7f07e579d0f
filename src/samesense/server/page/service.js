// Talking to the service. The token is kept in memory only.

// A request is given up after this long, and more for each character, since a long document is slow
// work. The rate allows for a large model on a small machine.
const LEAST_SECONDS = 30;
const CHARACTERS_A_SECOND = 200;

let token = "";
let description;

export class ServiceError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function setToken(given) {
  token = given.trim();
  description = undefined;
}

// The loaded models and the limits. They are asked for until the service has given them.
export async function describe(signal) {
  description ??= await ask("models", undefined, signal);
  return description;
}

export async function ask(route, content, cancelled) {
  if (/[^ -~]/.test(token)) throw new ServiceError("That token has a stray character.", 401);
  const body = JSON.stringify(content);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const request = body ? { method: "POST", body, headers: { ...headers, "Content-Type": "application/json" } } : { headers };
  const seconds = LEAST_SECONDS + Math.floor((body?.length ?? 0) / CHARACTERS_A_SECOND);
  const late = AbortSignal.timeout(seconds * 1000);
  const signal = cancelled ? AbortSignal.any([cancelled, late]) : late;
  const response = await fetch(`v1/${route}`, { ...request, signal }).catch(() => null);
  // A proxy in between may answer with something other than JSON.
  const answer = await response?.json().catch(() => null);
  if (answer && response.ok) return answer;
  if (late.aborted) throw new ServiceError(`The service didn't answer within ${seconds} seconds. It may be busy or stuck: try again.`);
  if (!response) throw new ServiceError("The service didn't answer. Check that it is still running.");
  const message = answer?.error?.message ?? `The service answered with status ${response.status}.`;
  throw new ServiceError(message, response.status);
}
