import "@fontsource-variable/inter/wght.css";
import "./ui/tokens.css";
import "./ui/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { type Feature, installFeatures } from "./shell/features";

installFeatures(Object.values(import.meta.glob<Feature>("./*/feature.{ts,tsx}", { eager: true, import: "default" })));

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
