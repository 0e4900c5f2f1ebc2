CREATE TABLE IF NOT EXISTS teas (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, notes TEXT NOT NULL, price INTEGER NOT NULL, color TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS customers (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE, salt TEXT NOT NULL, password_hash TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS sessions (
  id TEXT PRIMARY KEY, customer INTEGER REFERENCES customers, coupon TEXT NOT NULL DEFAULT ''
);
CREATE TABLE IF NOT EXISTS cart_lines (
  session TEXT NOT NULL, tea INTEGER NOT NULL REFERENCES teas, quantity INTEGER NOT NULL, UNIQUE (session, tea)
);
CREATE TABLE IF NOT EXISTS orders (
  id INTEGER PRIMARY KEY, email TEXT NOT NULL, delivery TEXT NOT NULL, total INTEGER NOT NULL
);

INSERT OR IGNORE INTO teas VALUES
  (1, 'Sencha', 'Grassy, bright and sweet', 900, '#a9bd5c'),
  (2, 'Oolong', 'Roasted, with stone fruit', 1100, '#d39a3c'),
  (3, 'Earl Grey', 'Black tea and bergamot', 800, '#a5522b'),
  (4, 'Matcha', 'Stone-ground and deep', 1600, '#5f9a48'),
  (5, 'Rooibos', 'Honeyed, with no caffeine', 700, '#c0452e'),
  (6, 'Milk Oolong', 'Creamy and floral', 1300, '#dfc067');
INSERT OR IGNORE INTO customers VALUES
  (1, 'Ann', 'ann@shop.test', 'q7Lm2xVd', 'e7787b011975973ea9dcce312c3df590a233edf023a6ce00c3820386ba24aec3');
