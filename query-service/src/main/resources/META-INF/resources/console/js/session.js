// The token is in this origin's storage and not in a cookie, which every other server on the host would be sent.

const TOKEN = "assay.token";

export const token = () => localStorage.getItem(TOKEN);

export const signOut = () => localStorage.removeItem(TOKEN);

/** Calls back when another tab signs in or out. */
export function onChangeElsewhere(listener) {
  addEventListener("storage", (event) => event.key === TOKEN && listener());
}

/** False if the ticket is used up or too old. */
export async function signInWithTicket(ticket) {
  const reply = await fetch("sign-in", { method: "POST", headers: { "Assay-Ticket": encodeURIComponent(ticket) } });
  if (reply.ok) {
    localStorage.setItem(TOKEN, (await reply.json()).token);
  }
  return reply.ok;
}

/** False if the stack refuses it. */
export async function signInWithToken(candidate) {
  const accepted =
    /^[!-~]+$/.test(candidate) &&
    (await fetch("../v1/tables?limit=1", { headers: { Authorization: `Bearer ${candidate}` } })).status !== 401;
  if (accepted) {
    localStorage.setItem(TOKEN, candidate);
  }
  return accepted;
}
