import { h, replace } from "../dom.js";
import { brand } from "../frame.js";
import { signInWithToken } from "../session.js";
import { card, command, failure, notice } from "../widgets.js";

/** The address stays as it is, so that a link from an alert leads to its page afterwards. */
export function signIn(why, proceed) {
  const complaint = h("div", { role: "alert" }, why && notice("warn", why));
  const input = h("input", { type: "password", "aria-label": "Token", autocomplete: "off", required: true });
  async function submit(event) {
    event.preventDefault();
    try {
      if (await signInWithToken(input.value.trim())) {
        proceed();
      } else {
        replace(complaint, notice("bad", "The stack does not accept this token."));
      }
    } catch (error) {
      replace(complaint, failure(error, "The stack is out of reach"));
    }
  }
  return h(
    "main.sign-in",
    brand(),
    card(
      null,
      h("h1", "Sign in"),
      complaint,
      h("p", "This command prints a link that signs you in:"),
      command("assay console"),
      h("p.muted", "Or paste your token."),
      h("form.row", { onsubmit: submit }, input, h("button.primary", "Sign in")),
    ),
  );
}
