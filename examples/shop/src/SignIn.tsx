import type { SyntheticEvent } from "react";
import { type Account, api, useAttempt } from "./api";

export function SignIn({ onSignedIn }: { onSignedIn: (account: Account) => void }) {
  const [problem, attempt] = useAttempt();

  function submit(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    attempt(async () => onSignedIn(await api.signIn(String(form.get("email")), String(form.get("password")))));
  }

  return (
    <form className="narrow sign-in" onSubmit={submit}>
      <h1>Welcome back</h1>
      <p>The demo account is in the shop's README.</p>
      <label>
        Email
        <input name="email" type="email" autoComplete="username" required />
      </label>
      <label>
        Password
        <input name="password" type="password" autoComplete="current-password" required />
      </label>
      {problem && <p role="alert">{problem}</p>}
      <button type="submit" className="primary">
        Sign in
      </button>
    </form>
  );
}
