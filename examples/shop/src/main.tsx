import { createRoot } from "react-dom/client";
import { App } from "./App";
import "./shop.css";

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
