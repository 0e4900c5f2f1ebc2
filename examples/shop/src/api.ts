import { useState } from "react";

/** Amounts are in cents. */
export interface Tea {
  id: number;
  name: string;
  notes: string;
  price: number;
  color: string;
}

export interface Basket {
  lines: { tea: Tea; quantity: number }[];
  coupon: string;
  discount: number;
  total: number;
}

export interface Order {
  id: number;
  total: number;
  email: string;
}

export interface Account {
  name: string;
}

async function call<T>(method: string, path: string, body?: object): Promise<T> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: body && { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.error ?? "The shop is not answering. Please try again.");
  }
  return response.json();
}

export const api = {
  teas: (query: string) => call<Tea[]>("GET", `/teas?q=${encodeURIComponent(query)}`),
  cart: () => call<Basket>("GET", "/cart"),
  add: (tea: number) => call<Basket>("POST", "/cart", { tea }),
  remove: (tea: number) => call<Basket>("DELETE", `/cart/${tea}`),
  coupon: (code: string) => call<Basket>("POST", "/coupon", { code }),
  checkout: () => call<Order>("POST", "/checkout", { delivery: "pickup" }),
  account: () => call<Account | null>("GET", "/account"),
  signIn: (email: string, password: string) => call<Account>("POST", "/sign-in", { email, password }),
  signOut: () => call<null>("POST", "/sign-out"),
};

/** Runs calls to the API, and keeps the message of the last one if it failed. */
export function useAttempt() {
  const [problem, setProblem] = useState("");
  const [attempt] = useState(() => async (work: () => Promise<void>) => {
    try {
      await work();
      setProblem("");
    } catch (error) {
      setProblem(error instanceof Error ? error.message : String(error));
    }
  });
  return [problem, attempt] as const;
}

export const dollars = (cents: number) => `$${(cents / 100).toFixed(2)}`;
