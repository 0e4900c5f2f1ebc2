/** Go declares this around the script in the page's world. See engine.Quirks. */
declare const quirks: Record<"dropsSecureCookies" | "rejectsOnLeaving", boolean> &
  Record<"fetchFailed" | "importFailed" | "injectedScript", string>;
