import { type SyntheticEvent, useState } from "react";
import { api, type Basket, dollars, type Order, useAttempt } from "./api";

interface Props {
  basket: Basket;
  onChange: (basket: Basket) => void;
  onPaid: (order: Order) => Promise<void>;
}

export function Cart({ basket, onChange, onPaid }: Props) {
  const [code, setCode] = useState("");
  const [problem, attempt] = useAttempt();

  function applyCoupon(event: SyntheticEvent) {
    event.preventDefault();
    attempt(async () => {
      onChange(await api.coupon(code));
      setCode("");
    });
  }

  return (
    <section className="cart">
      <h2>Your cart</h2>
      {basket.lines.length === 0 && <p>Nothing here yet.</p>}
      <ul>
        {basket.lines.map(({ tea, quantity }) => (
          <li key={tea.id}>
            <span>{quantity > 1 ? `${tea.name} × ${quantity}` : tea.name}</span>
            <button
              type="button"
              className="plain"
              aria-label={`Remove ${tea.name}`}
              onClick={() => attempt(async () => onChange(await api.remove(tea.id)))}
            >
              Remove
            </button>
            <span>{dollars(tea.price * quantity)}</span>
          </li>
        ))}
        {basket.coupon && (
          <li>
            <span>{basket.coupon}</span>
            <span>−{dollars(basket.discount)}</span>
          </li>
        )}
        <li className="total">
          <span>Total</span>
          <span data-testid="total">{dollars(basket.total)}</span>
        </li>
      </ul>
      <form onSubmit={applyCoupon}>
        <label>
          Coupon
          <input value={code} placeholder="Try SUMMER" onChange={(event) => setCode(event.target.value)} />
        </label>
        <button type="submit">Apply</button>
      </form>
      {problem && <p role="alert">{problem}</p>}
      <PayButton disabled={basket.lines.length === 0} onPay={() => attempt(async () => onPaid(await api.checkout()))} />
    </section>
  );
}

function PayButton({ disabled, onPay }: { disabled: boolean; onPay: () => void }) {
  return (
    <button type="button" className="primary" disabled={disabled} onClick={onPay}>
      Pay now
    </button>
  );
}
