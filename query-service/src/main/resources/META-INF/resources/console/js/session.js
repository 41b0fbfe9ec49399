// The token is in this origin's storage and not in a cookie, which every other server on the host would be sent.

const TOKEN = "assay.token";
const DRAFT = "assay.sql";

export const token = () => localStorage.getItem(TOKEN);

/** Kept beside the token and not with the tab, so that signing out reaches a tab that is asleep or closed. */
export const draft = () => localStorage.getItem(DRAFT) ?? "";

export const keepDraft = (sql) => localStorage.setItem(DRAFT, sql);

export function signOut() {
  localStorage.removeItem(DRAFT);
  localStorage.removeItem(TOKEN);
}

function signIn(accepted) {
  if (accepted !== token()) {
    localStorage.removeItem(DRAFT);
    localStorage.setItem(TOKEN, accepted);
  }
}

/** Calls back when another tab signs in or out. */
export function onChangeElsewhere(listener) {
  addEventListener("storage", (event) => event.key === TOKEN && listener());
}

/** False if the ticket is used up or too old. */
export async function signInWithTicket(ticket) {
  const reply = await fetch("sign-in", { method: "POST", headers: { "Assay-Ticket": encodeURIComponent(ticket) } });
  if (reply.ok) {
    signIn((await reply.json()).token);
  }
  return reply.ok;
}

/** False if the stack refuses it. */
export async function signInWithToken(candidate) {
  const accepted =
    /^[!-~]+$/.test(candidate) && (await fetch("../v1/me", { headers: { Authorization: `Bearer ${candidate}` } })).status !== 401;
  if (accepted) {
    signIn(candidate);
  }
  return accepted;
}
