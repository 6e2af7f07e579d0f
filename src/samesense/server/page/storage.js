// What survives a reload. Session storage belongs to one tab, and is never sent anywhere.
// A browser may refuse it, or find it full.

export function kept(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`samesense.${key}`));
  } catch {
    return null;
  }
}

// Says whether it worked. If not, no older value is left to come back in its place.
export function keep(key, value) {
  try {
    sessionStorage.removeItem(`samesense.${key}`);
    sessionStorage.setItem(`samesense.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
