import { useEffect, useState } from "react";
import { type Account, api, type Basket, dollars, type Order, useAttempt } from "./api";
import { Cart } from "./Cart";
import { Catalog } from "./Catalog";
import { Link, navigate, usePath } from "./router";
import { SignIn } from "./SignIn";

export function App() {
  const path = usePath();
  const [basket, setBasket] = useState<Basket>();
  const [account, setAccount] = useState<Account | null>(null);
  const [order, setOrder] = useState<Order>();
  const [problem, attempt] = useAttempt();

  useEffect(() => {
    attempt(async () => {
      // One after the other, because the first answer starts the session.
      const loaded = await api.cart();
      setAccount(await api.account());
      setBasket(loaded);
    });
  }, [attempt]);

  async function paid(placed: Order) {
    setOrder(placed);
    setBasket(await api.cart());
    navigate("/thanks");
  }

  function signedIn(who: Account) {
    setAccount(who);
    navigate("/");
  }

  function page(basket: Basket) {
    if (path === "/sign-in") return <SignIn onSignedIn={signedIn} />;
    if (path === "/thanks" && order) return <Thanks order={order} />;
    const cart = <Cart basket={basket} onChange={setBasket} onPaid={paid} />;
    if (path === "/cart") return <div className="narrow">{cart}</div>;
    return (
      <div className="storefront">
        <Catalog onAdd={(tea) => attempt(async () => setBasket(await api.add(tea.id)))} />
        <aside>{cart}</aside>
      </div>
    );
  }

  return (
    <>
      <header>
        <Link to="/" className="brand">
          Tea shop
        </Link>
        {account ? (
          <>
            <span>Hello, {account.name}</span>
            <button
              type="button"
              className="plain"
              onClick={() => attempt(async () => setAccount(await api.signOut()))}
            >
              Sign out
            </button>
          </>
        ) : (
          <Link to="/sign-in">Sign in</Link>
        )}
        <Link to="/cart">Cart</Link>
        <span className="count" data-testid="count">
          {basket?.lines.reduce((sum, line) => sum + line.quantity, 0) ?? 0}
        </span>
      </header>
      <main>
        {problem && <p role="alert">{problem}</p>}
        {basket && page(basket)}
      </main>
    </>
  );
}

function Thanks({ order }: { order: Order }) {
  return (
    <div className="narrow">
      <h1>Thank you</h1>
      <p>
        Order <strong data-testid="order">{order.id}</strong> for {dollars(order.total)} is ready to pick up.
      </p>
      {order.email && <p>The receipt goes to {order.email}.</p>}
      <Link to="/">Back to the teas</Link>
    </div>
  );
}
