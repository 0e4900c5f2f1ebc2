import { useEffect, useState } from "react";
import { api, dollars, type Tea, useAttempt } from "./api";

export function Catalog({ onAdd }: { onAdd: (tea: Tea) => void }) {
  const [query, setQuery] = useState("");
  const [teas, setTeas] = useState<Tea[]>();
  const [problem, attempt] = useAttempt();

  useEffect(() => {
    let current = true;
    attempt(async () => {
      const found = await api.teas(query);
      if (current) setTeas(found);
    });
    return () => {
      current = false;
    };
  }, [query, attempt]);

  return (
    <div>
      <h1>Loose leaf, picked this spring</h1>
      <search>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search teas"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <output data-testid="results">{teas && `${teas.length} ${teas.length === 1 ? "result" : "results"}`}</output>
      </search>
      {problem && <p role="alert">{problem}</p>}
      <div className="teas">
        {teas?.map((tea) => (
          <TeaCard key={tea.id} tea={tea} onAdd={() => onAdd(tea)} />
        ))}
      </div>
    </div>
  );
}

function TeaCard({ tea, onAdd }: { tea: Tea; onAdd: () => void }) {
  return (
    <article aria-label={tea.name}>
      <Cup color={tea.color} />
      <h2>{tea.name}</h2>
      <p>{tea.notes}</p>
      <footer>
        <strong>{dollars(tea.price)}</strong>
        <button type="button" className="add" onClick={onAdd}>
          Add to cart
        </button>
      </footer>
    </article>
  );
}

/** A cup of the tea, seen from above. */
function Cup({ color }: { color: string }) {
  return (
    <svg viewBox="0 0 200 96" aria-hidden="true" style={{ background: `${color}30` }}>
      <circle cx="102" cy="51" r="39" fill={color} opacity="0.25" />
      <circle cx="100" cy="48" r="39" fill="#f6f2e9" />
      <rect x="122" y="43" width="24" height="10" rx="5" fill="#fff" stroke="#e4ddcd" />
      <circle cx="100" cy="48" r="28" fill="#fff" stroke="#e4ddcd" />
      <circle cx="100" cy="48" r="23" fill={color} />
      <path
        d="M84 44a17 17 0 0 1 12-12"
        fill="none"
        stroke="#fff"
        strokeWidth="2.5"
        strokeLinecap="round"
        opacity="0.6"
      />
    </svg>
  );
}
